-- For Neovim 0.11 or later: copy this file to ~/.config/nvim/lsp/, and call vim.lsp.enable('grainline').
return {
  cmd = { 'grainline', 'lsp' },
  filetypes = { 'sql', 'yaml' },
  root_markers = { 'grainline.yml', 'grainline.yaml' },
  workspace_required = true,
}
