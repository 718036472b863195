-- Opens $SOURCE, fixes its fault in the buffer, and prints what Neovim shows at each stage.
local function await(condition)
  assert(vim.wait(200000, condition, 10), "timed out")
end

local function session()
  vim.opt.runtimepath:append(vim.env.ROOT .. "/ide/neovim")
  require("vouch").setup({ command = { vim.env.VOUCH, "lsp" }, settings = { delay = 0, flags = { "-DSIZE=8" } } })
  vim.cmd("filetype on")
  vim.cmd("edit " .. vim.fn.fnameescape(vim.env.SOURCE))
  await(function()
    return #vim.diagnostic.get(0) > 0
  end)
  for _, shown in ipairs(vim.diagnostic.get(0)) do
    local text = vim.api.nvim_buf_get_text(0, shown.lnum, shown.col, shown.end_lnum, shown.end_col, {})
    io.write(("%s %d %s: %s\n"):format(vim.diagnostic.severity[shown.severity], shown.lnum + 1, text[1], shown.message))
  end
  await(function()
    return #vim.lsp.codelens.get(0) > 0
  end)
  io.write(vim.lsp.codelens.get(0)[1].command.title, "\n")

  vim.cmd("silent %s/index = 8/index = 7/")
  await(function()
    return vim.b.vouch_status:match("^%d+ proved$")
  end)
  io.write(("%d diagnostics\n"):format(#vim.diagnostic.get(0)))
  vim.b.vouch_status = ""
  vim.cmd("VouchDeepen")
  await(function()
    return vim.b.vouch_status:match("^%d+ proved$")
  end)
end

local succeeded, problem = pcall(session)
io.write(succeeded and "" or problem)
vim.cmd("qall!")
