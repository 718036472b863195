-- Runs `vouch lsp` for C buffers, beside any other language server. See docs/editors.md.
local vouch = {}

---@type table<string, integer> client numbers by root folder
local clients = {}

---@param path string
---@return string
local function root_of(path)
  local folder = vim.fn.fnamemodify(path, ":p:h")
  local candidate = folder
  while candidate ~= "/" do
    for _, marker in ipairs({ ".vouch.ini", "compile_commands.json", ".git" }) do
      if vim.fn.getftype(candidate .. "/" .. marker) ~= "" then
        return candidate
      end
    end
    candidate = vim.fn.fnamemodify(candidate, ":h")
  end
  return folder
end

---@param verdicts {uri: string, state: string, message: string}
local function show_verdicts(_, verdicts)
  local buffer = vim.uri_to_bufnr(verdicts.uri)
  if not vim.api.nvim_buf_is_loaded(buffer) then
    return
  end
  vim.b[buffer].vouch_status = verdicts.message
  vim.cmd("redrawstatus!")
  if buffer == vim.api.nvim_get_current_buf() and verdicts.state ~= "running" then
    vim.lsp.codelens.refresh()
  end
end

---@param buffer integer
---@param options {command: string[]?, settings: table?}
local function attach(buffer, options)
  local path = vim.api.nvim_buf_get_name(buffer)
  if path == "" then
    return
  end
  local root = root_of(path)
  if not (clients[root] and vim.lsp.get_client_by_id(clients[root])) then
    local capabilities = vim.lsp.protocol.make_client_capabilities()
    capabilities.experimental = { vouchVerdicts = true }
    clients[root] = vim.lsp.start_client({
      name = "vouch",
      cmd = options.command or { "vouch", "lsp" },
      root_dir = root,
      capabilities = capabilities,
      init_options = options.settings,
      handlers = { ["vouch/verdicts"] = show_verdicts },
    })
  end
  if clients[root] then
    vim.b[buffer].vouch_client = clients[root]
    vim.lsp.buf_attach_client(buffer, clients[root])
  end
end

---@param command string
---@param operand string?
local function execute(command, operand)
  local client = vim.b.vouch_client and vim.lsp.get_client_by_id(vim.b.vouch_client)
  if not client then
    vim.notify("Vouch is not running for this buffer", vim.log.levels.ERROR)
    return
  end
  client.request("workspace/executeCommand", { command = command, arguments = { vim.uri_from_bufnr(0), operand } })
end

---@param options {command: string[]?, settings: table?}?
function vouch.setup(options)
  vim.api.nvim_create_autocmd("FileType", {
    group = vim.api.nvim_create_augroup("vouch", {}),
    pattern = "c",
    callback = function(event)
      attach(event.buf, options or {})
    end,
  })
  for name, command in pairs({ VouchVerify = "vouch.verify", VouchDeepen = "vouch.deepen", VouchCancel = "vouch.cancel" }) do
    vim.api.nvim_create_user_command(name, function()
      execute(command)
    end, {})
  end
  vim.api.nvim_create_user_command("VouchValidate", function(call)
    execute("vouch.validateWitness", vim.fn.fnamemodify(call.args, ":p"))
  end, { nargs = 1, complete = "file" })
end

return vouch
