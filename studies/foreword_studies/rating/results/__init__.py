"""What the answers of a round come to: tables for SQL, and the page that shows them."""
