-- Works on models/top.sql with Neovim's own client, set up as the manual says.
local function await(what, condition)
  assert(vim.wait(60000, condition, 20), 'waited in vain for ' .. what)
end
local function line(number)
  return vim.fn.getline(number)
end

vim.cmd('filetype on')
vim.lsp.enable('grainline')
vim.cmd.edit('models/top.sql')
await('a problem', function() return #vim.diagnostic.get(0) == 1 end)
assert(vim.diagnostic.get(0)[1].col == 9)

vim.fn.cursor(1, 11)
vim.lsp.buf.code_action({ apply = true })
await('the fix', function() return line(1) == 'select d.revenue' and #vim.diagnostic.get(0) == 0 end)

local client = vim.lsp.get_clients({ name = 'grainline' })[1]
local function ask(method)
  return vim.inspect(client:request_sync(method, vim.lsp.util.make_position_params(0, 'utf-16'), 60000).result)
end
assert(ask('textDocument/completion'):find('"ds"'))
assert(ask('textDocument/hover'):find('ref.daily_revenue.revenue'))

vim.lsp.buf.rename('takings')
await('the new column', function() return line(1) == 'select d.takings' end)

vim.fn.cursor(2, 14)
vim.lsp.buf.definition()
await('the definition', function() return vim.fn.expand('%:t') == 'daily_revenue.yml' end)

vim.cmd.wall()
vim.cmd.edit('models/top.sql')
vim.fn.cursor(2, 14)
vim.lsp.buf.rename('by_day')
await('the new model', function() return line(2) == 'from {{ref.by_day}} d' end)
vim.cmd('wall!')
