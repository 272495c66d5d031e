"""pytorch_model.bin, read without torch."""

import numpy as np
import pytest
import torch

from foreword_models.catalog.torch_file import read_tensors
from foreword_models.errors import ModelError

both_forms = pytest.mark.parametrize("zipped", [True, False], ids=["zip", "legacy"])


def saved(tmp_path, content, zipped):
    torch.save(content, path := tmp_path / "weights.bin", _use_new_zipfile_serialization=zipped)
    return path


@both_forms
def test_views_parameters_and_number_types(tmp_path, zipped):
    whole = torch.arange(24.0).reshape(4, 6)
    tensors = torch.nn.Linear(2, 3).state_dict(keep_vars=True)
    tensors.update(whole=whole, turned=whole.T, part=whole[1:3, 2::2], one=whole[2, 3])
    tensors.update(half=whole.half(), brain=whole.bfloat16(), long=whole.long())
    readers = read_tensors(saved(tmp_path, tensors, zipped))
    assert list(readers) == list(tensors)
    for name, tensor in tensors.items():
        assert np.asarray(readers[name](), np.float32).tolist() == tensor.float().tolist()


@both_forms
def test_a_file_that_names_a_function_is_refused_and_the_function_never_runs(tmp_path, zipped):
    class MakesAFolder:
        def __reduce__(self):
            import os

            return os.mkdir, (str(tmp_path / "ran"),)

    path = saved(tmp_path, {"weight": torch.ones(2), "extra": MakesAFolder()}, zipped)
    with pytest.raises(ModelError, match=r"mkdir.*runs no code"):
        read_tensors(path)
    assert not (tmp_path / "ran").exists()


@both_forms
def test_a_file_cut_short_anywhere_is_refused(tmp_path, zipped):
    path = saved(tmp_path, {"weight": torch.ones(20, 3)}, zipped)
    whole = path.read_bytes()
    for length in range(0, len(whole), 7):
        path.write_bytes(whole[:length])
        with pytest.raises(ModelError):
            read_tensors(path)


def test_a_git_lfs_pointer_is_not_taken_for_weights(tmp_path):
    (path := tmp_path / "pytorch_model.bin").write_text("version 1\noid sha256:00\nsize 3\n")
    with pytest.raises(ModelError, match="not a PyTorch file"):
        read_tensors(path)
