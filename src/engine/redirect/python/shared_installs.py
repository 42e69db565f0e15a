"""Prints each package that was installed from the current folder to somewhere outside it, and then exits with 3."""

import glob
import json
import os
import sys
from urllib.parse import unquote, urlparse


def is_here(path):
    return (os.path.realpath(path) + os.sep).startswith(os.getcwd() + os.sep)


def sources(folder):
    for record in glob.glob(os.path.join(glob.escape(folder), "*.dist-info", "direct_url.json")):
        with open(record, encoding="utf-8") as file:
            url = urlparse(json.load(file).get("url", ""))
        if url.scheme == "file":
            yield os.path.dirname(record), unquote(url.path)
    for link in glob.glob(os.path.join(glob.escape(folder), "*.egg-link")):
        with open(link, encoding="utf-8") as file:
            yield link, os.path.join(folder, file.readline().strip())


shared = [
    package
    for folder in sys.path
    if not is_here(folder)
    for package, source in sources(folder)
    if is_here(source)
]
print("\n".join(shared))
sys.exit(3 if shared else 0)
