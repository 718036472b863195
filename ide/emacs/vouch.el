;;; vouch.el --- Verify C with Vouch, through Eglot  -*- lexical-binding: t -*-

;;; Commentary:

;; Makes `vouch lsp' Eglot's server for C.  See docs/editors.md.

;;; Code:

(require 'eglot)

(defcustom vouch-command '("vouch" "lsp")
  "The command that starts Vouch's language server."
  :type '(repeat string)
  :group 'eglot)

(add-to-list 'eglot-server-programs
             (cons '(c-mode c-ts-mode) (lambda (&rest _) vouch-command)))

(defun vouch--execute (command &rest operands)
  "Send COMMAND with OPERANDS for this buffer, without waiting for it."
  (jsonrpc-async-request
   (or (eglot-current-server) (user-error "Start Eglot first"))
   :workspace/executeCommand
   (list :command command
         :arguments (vconcat (list (plist-get (eglot--TextDocumentIdentifier) :uri)) operands))
   :timeout nil
   :error-fn (lambda (failure) (message "Vouch: %s" (plist-get failure :message)))))

(defun vouch-verify ()
  "Verify this buffer now."
  (interactive)
  (vouch--execute "vouch.verify"))

(defun vouch-deepen ()
  "Verify this buffer until every check is decided or the time is up."
  (interactive)
  (vouch--execute "vouch.deepen"))

(defun vouch-cancel ()
  "End this buffer's run."
  (interactive)
  (vouch--execute "vouch.cancel"))

(defun vouch-validate (witness)
  "Confirm or reject the file WITNESS for this buffer."
  (interactive "fWitness: ")
  (vouch--execute "vouch.validateWitness" (expand-file-name witness)))

(provide 'vouch)
;;; vouch.el ends here
