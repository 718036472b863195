;; Opens $SOURCE, fixes its fault in the buffer, and prints what Emacs shows at each stage.  -*- lexical-binding: t -*-
(package-initialize)
(add-to-list 'load-path (expand-file-name "ide/emacs" (getenv "ROOT")))
(require 'vouch)
(setq vouch-command (list (getenv "VOUCH") "lsp")
      create-lockfiles nil
      eglot-connect-timeout 200
      eglot-sync-connect t)
(setq-default eglot-workspace-configuration '(:vouch (:delay 0 :flags ["-DSIZE=8"])))

(defun await (condition)
  (let ((deadline (+ (float-time) 200)))
    (while (not (funcall condition))
      (when (> (float-time) deadline)
        (error "Timed out"))
      (accept-process-output nil 0.02))))

(find-file (getenv "SOURCE"))
(apply #'eglot (eglot--guess-contact))
;; Without a user, Emacs is never idle: these two calls stand for its idle timers.
(flymake-start)
(await #'flymake-diagnostics)
(dolist (shown (flymake-diagnostics))
  (princ (format "%s %d %s: %s\n" (flymake-diagnostic-type shown)
                 (line-number-at-pos (flymake-diagnostic-beg shown))
                 (buffer-substring-no-properties (flymake-diagnostic-beg shown)
                                                 (flymake-diagnostic-end shown))
                 (flymake-diagnostic-text shown))))

(search-forward "index = 8")
(replace-match "index = 7")
(eglot--signal-textDocument/didChange)
(await (lambda () (not (flymake-diagnostics))))
(princ (format "%d diagnostics\n" (length (flymake-diagnostics))))

(search-backward "index = 7")
(replace-match "index = 9")
(eglot--signal-textDocument/didChange)
(vouch-deepen)
(await #'flymake-diagnostics)
(princ (flymake-diagnostic-text (car (flymake-diagnostics))))
