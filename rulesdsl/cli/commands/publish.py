"""`rulesdsl publish`: writes a rulebook as a static web site."""

import click

from rulesdsl.base.lists_and_plurals import counted, listing
from rulesdsl.cli import options, output


@click.command("publish")
@options.book
@click.option("-o", "--output", "folder", required=True, metavar="FOLDER", help="A new folder, or a published site.")
@click.option("--runtime", "pyodide", metavar="FOLDER", help="Copy Pyodide in from here. Default: use its public CDN.")
@click.option("--since", metavar="OLD", help="Put change bars on what differs from that version, in the rulebook.")
@options.no_colour
def command(book: str, folder: str, pyodide: str | None, since: str | None) -> int:
    """Write a site for any plain web host.

    It has Step, Odds and the living rulebook, installs to a phone's home screen, and then works offline.
    """
    from rulesdsl.project.revisions import open_project
    from rulesdsl.render.rulebook.change_bars import Since
    from rulesdsl.web.site import disclosure, runtime
    from rulesdsl.web.site.build import site_files
    from rulesdsl.web.site.folder import published_in, write_site
    from rulesdsl.workbench.book_cache import BookCache
    from rulesdsl.workbench.served_books import served_books

    if not folder:
        raise click.UsageError("say where to write it: -o FOLDER")
    published_in(folder)  # a refusal should not wait for the work
    python = runtime.from_cdn() if pyodide is None else runtime.from_folder(pyodide)
    cache = BookCache(served_books([book]))
    files = site_files(cache, book, python, None if since is None else Since(open_project(since)))
    write_site(folder, files)
    megabytes = sum(map(len, files.values())) / 1e6
    output.say(f"Wrote a site of {counted(len(files), 'file')}, {megabytes:.1f} MB, in {folder}.", bold=True)
    output.say("Anyone who can open it can read:")
    loaded = cache.open(book)
    for each in disclosure.revealed(loaded):
        output.say(f"  - {each}")
    output.say("Put it on the web only if you may share all of that.")
    if pictures := disclosure.withheld(loaded):
        output.say(f"Pictures of maps are left out: {listing(pictures)}.")
    if disclosure.has_art(loaded):
        output.say("The art of counters and markers is left out.")
    if pyodide is None:
        output.say(f"Visitors' browsers will fetch Pyodide from {runtime.CDN}", dim=True)
    return 0
