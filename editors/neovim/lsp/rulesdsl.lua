return {
  cmd = { "rulesdsl", "lsp" },
  filetypes = { "rules" },
  -- Rename and references look through this folder for layers that extend the rulebook.
  root_dir = function(buffer, found)
    found(vim.fs.root(buffer, ".git") or vim.fn.getcwd())
  end,
}
