-- Neovim takes `.rules` for a firewall's or udev's rules. Those live in `rules.d` folders, and are left to it.
vim.filetype.add({
  extension = {
    rules = function(path)
      return path:find("/rules%.d/") and "udevrules" or "rules"
    end,
  },
})
