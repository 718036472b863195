;; Runs make, and prints where each `next-error' lands.
(setq compilation-ask-about-save nil)
(let ((build (compile "make")))
  (while (get-buffer-process build)
    (accept-process-output nil 0.02))
  (while (ignore-error user-error (next-error) t)
    (with-current-buffer (window-buffer)
      (princ (format "%s:%d:%c\n" (file-name-nondirectory buffer-file-name) (line-number-at-pos)
                     (char-after))))))
