"""The Foreword server and its command line."""
