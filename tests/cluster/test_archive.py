import pytest

from cdgrs.errors import CdgrsError, unavailable
from cdgrs.v1.admin_service_pb2 import BackupPart
from cdgrs_cli.cluster.archive import read_archive, write_archive

PARTS = [BackupPart(service="hotels", chunk=bytes(range(200))), BackupPart(service="gateway")]


@pytest.fixture
def file(tmp_path):
    write_archive(tmp_path / "backup", PARTS)
    return tmp_path / "backup"


def test_a_file_that_is_cut_or_changed_anywhere_is_refused(file):
    whole = file.read_bytes()
    header = 10  # It holds a time and hints that no checksum covers.
    cut = [whole[:end] for end in range(len(whole))]
    changed = [whole[:i] + bytes([whole[i] ^ 1]) + whole[i + 1 :] for i in range(header, len(whole))]
    for data in [*cut, *changed, whole + whole, b"user_id,item_id\n"]:
        file.write_bytes(data)
        with pytest.raises(CdgrsError, match="backup"):
            list(read_archive(file))


def test_a_failed_backup_leaves_the_earlier_one_and_nothing_else(file):
    def interrupted():
        yield PARTS[1]
        raise unavailable("hotels is unavailable")

    with pytest.raises(CdgrsError):
        write_archive(file, interrupted())
    assert list(read_archive(file)) == PARTS
    assert list(file.parent.iterdir()) == [file]


def test_a_folder_is_not_replaced(tmp_path):
    with pytest.raises(CdgrsError, match="regular file"):
        write_archive(tmp_path, PARTS)
