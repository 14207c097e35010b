"""`rulesdsl lsp`: starts the language server."""

import click


@click.command("lsp")
@click.option("--stdio", is_flag=True, expose_value=False, help="Accepted, since editors pass it; it is the only way.")
def command() -> int:
    """Serve an editor, by the Language Server Protocol.

    It speaks on standard input and output.
    """
    from rulesdsl.lsp.server import serve

    return serve()
