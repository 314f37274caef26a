"""Mounts a folder as a disk like a Mac's, which keeps a name's spelling but ignores its case and form.

Usage: folding_disk.py BACKING_FOLDER MOUNT_POINT. It runs until the disk is unmounted.
"""

# A file system is the calls of `os`, passed on one for one.
# ruff: noqa: PTH104, PTH118, PTH119, PTH120, PTH208, PTH211

import os
import sys
import unicodedata

from fusepy import FUSE, Operations

STAT_FIELDS = ("st_mode", "st_ino", "st_nlink", "st_uid", "st_gid", "st_size")
STATVFS_FIELDS = ("f_bsize", "f_frsize", "f_blocks", "f_bfree", "f_bavail", "f_files", "f_ffree", "f_namemax")


def folded(name):
    return unicodedata.normalize("NFD", name).casefold()


def on_real_path(function):
    """An operation that is `function`, applied to the file behind its path."""
    return lambda self, path, *rest: function(self.real(path), *rest)


class FoldingDisk(Operations):
    use_ns = True

    def __init__(self, backing):
        self.backing = backing

    def real(self, path):
        """The path in the backing folder, with each part spelt as it is stored there, if it is."""
        real = self.backing + path
        if path == "/" or os.path.lexists(real):
            return real
        folder, name = os.path.split(path)
        folder = self.real(folder)
        stored = next((each for each in os.listdir(folder) if folded(each) == folded(name)), name)
        return os.path.join(folder, stored)

    chmod = on_real_path(os.chmod)
    chown = on_real_path(os.lchown)
    mkdir = on_real_path(os.mkdir)
    open = on_real_path(os.open)
    readlink = on_real_path(os.readlink)
    rmdir = on_real_path(os.rmdir)
    unlink = on_real_path(os.unlink)

    def getattr(self, path, fh=None):
        stat = os.lstat(self.real(path))
        times = {f"st_{kind}time": getattr(stat, f"st_{kind}time_ns") for kind in "amc"}
        return {field: getattr(stat, field) for field in STAT_FIELDS} | times

    def statfs(self, path):
        stat = os.statvfs(self.backing)
        return {field: getattr(stat, field) for field in STATVFS_FIELDS}

    def readdir(self, path, fh):
        return [".", "..", *os.listdir(self.real(path))]

    def create(self, path, mode, fi=None):
        return os.open(self.real(path), os.O_RDWR | os.O_CREAT, mode)

    def read(self, path, size, offset, fh):
        return os.pread(fh, size, offset)

    def write(self, path, data, offset, fh):
        return os.pwrite(fh, data, offset)

    def truncate(self, path, length, fh=None):
        os.truncate(self.real(path), length)

    def release(self, path, fh):
        os.close(fh)

    def utimens(self, path, times=None):
        os.utime(self.real(path), **({"ns": times} if times else {}))

    def symlink(self, path, target):
        os.symlink(target, self.real(path))

    def link(self, path, target):
        os.link(self.real(target), self.real(path))

    def rename(self, old, new):
        """A file that has the new name in any spelling is replaced, and the name is then spelt as given."""
        replaced = self.real(new)
        os.rename(self.real(old), replaced)
        os.rename(replaced, os.path.join(os.path.dirname(replaced), os.path.basename(new)))


if __name__ == "__main__":
    backing, mount_point = sys.argv[1:]
    # The kernel may cache no name, since it cannot know that two of them are one file.
    timeouts = {"entry_timeout": 0, "attr_timeout": 0, "negative_timeout": 0}
    FUSE(FoldingDisk(backing), mount_point, foreground=True, nothreads=True, big_writes=True, **timeouts)
