"""Time the execution of pages, kernel and imports included. Stored results are left alone.

python -m benchmarks.pages [PAGE...]
"""

import statistics
import sys
import time
from pathlib import Path

from coursekit.execute import kernel
from coursekit.project.site import Site

site = Site.holding(Path.cwd())
seconds = {}
for name in [site.name_of(Path(path)) for path in sys.argv[1:]] or site.executed_names:
    if (page := site.page(name)).steps:
        start = time.perf_counter()
        kernel.run(site, page)
        seconds[name] = time.perf_counter() - start
        print(f"{seconds[name]:6.1f} s  {name}", flush=True)

median, total = statistics.median(seconds.values()), sum(seconds.values())
print(f"{len(seconds)} pages: median {median:.1f} s, total {total:.0f} s")
