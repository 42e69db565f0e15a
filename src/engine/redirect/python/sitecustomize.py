"""Makes Python import the project from a job's worktree, where an editable install points at the user's checkout.

Python runs this at start-up, after the .pth files. It is on a job's PYTHONPATH only where there is no namespace.
"""

import errno
import importlib.machinery
import importlib.util
import json
import os
import re
import sys

PLACES = json.loads(os.environ.get("SUPERVISE_REDIRECT", '{"from": [], "to": "", "pools": []}'))


def is_under(path, folder):
    return path == folder or path.startswith(folder + os.sep)


def redirected(path):
    """The worktree's version of a path in the checkout or in another worktree. Installed packages stay where they are."""
    real = os.path.realpath(path)
    if is_under(real, PLACES["to"]) or "site-packages" in real.split(os.sep):
        return path
    siblings = (re.match(re.escape(pool) + r"/(worker|gate)-[^/]+", real) for pool in PLACES["pools"])
    for root in [sibling.group() for sibling in siblings if sibling] + PLACES["from"][::-1]:
        prefixes = (os.path.realpath(prefix) for prefix in (sys.prefix, sys.base_prefix))
        is_installed = any(is_under(prefix, root) and is_under(real, prefix) for prefix in prefixes)
        if is_under(real, root) and not is_installed:
            return PLACES["to"] + real[len(root) :]
    return path


def refuse_changes_to_shared_virtualenv(event, arguments):
    """An audit hook. A package that one job installed there would serve every gate, and the user too."""
    if event == "open":
        paths = arguments[:1] if arguments[2] & (os.O_WRONLY | os.O_RDWR) else ()
    else:
        paths = arguments[:2] if event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir") else ()
    for path in paths:
        if isinstance(path, (str, os.PathLike)) and "__pycache__" not in str(path):
            if is_under(os.path.realpath(path), os.path.realpath(PLACES["shared"])):
                raise OSError(errno.EROFS, "supervise: jobs may not change the user's active virtualenv", path)


class RedirectingFinder:
    """Some editable installs add a finder of their own, rather than a folder to sys.path."""

    @classmethod
    def find_spec(cls, name, path=None, target=None):
        # The hook costs time at every import and open, so only pip gets it.
        if name == "pip._internal" and PLACES.get("shared") and hasattr(sys, "addaudithook"):
            sys.addaudithook(refuse_changes_to_shared_virtualenv)
        later = sys.meta_path[sys.meta_path.index(cls) + 1 :]
        specs = (finder.find_spec(name, path, target) for finder in later if hasattr(finder, "find_spec"))
        spec = next(filter(None, specs), None)
        if spec is None or not spec.has_location:
            return spec
        own = redirected(spec.origin)
        if own == spec.origin:
            return spec
        if not os.path.exists(own):
            raise ModuleNotFoundError(f"No module named {name!r}", name=name)
        return importlib.util.spec_from_file_location(name, own)


def run_the_next_sitecustomize():
    """This file hides any that the system or the project has."""
    here = os.path.dirname(os.path.abspath(__file__))
    others = [entry for entry in sys.path if os.path.abspath(entry) != here]
    spec = importlib.machinery.PathFinder.find_spec("sitecustomize", others)
    if spec is not None and spec.loader is not None:
        spec.loader.exec_module(importlib.util.module_from_spec(spec))


sys.path[:] = [redirected(entry) if os.path.isabs(entry) else entry for entry in sys.path]
sys.meta_path.insert(0, RedirectingFinder)
run_the_next_sitecustomize()
