"""`python -m coursekit.posts.kit FOLDER`. Every student's `_engine.js` runs it by this name."""

import sys
from pathlib import Path

from coursekit.posts.blog import tools
from coursekit.project.site import Site
from coursekit.util import scripts

if __name__ == "__main__":
    sys.exit(scripts.run(lambda: tools.refresh(Site(Path(sys.argv[1])))))
