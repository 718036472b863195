# Turns the output of `vouch --help` into the manual page, so that the two cannot differ.
# Usage: vouch --help | awk -v version=VERSION -f manual-page.awk

function escaped(text) {
    sub(/^ +/, "", text)
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    return "\\&" text
}

function heading(level, title) {
    print level " " escaped(title)
}

function term(text) {
    print ".TP\n\\fB" escaped(text) "\\fR"
}

NR == 1 {
    print ".TH VOUCH 1 \"\" \"Vouch " version "\" \"User Commands\""
    print ".nh\n.ad l"
    print ".SH NAME\nvouch \\- verify C programs with GCC"
    print ".SH SYNOPSIS\n.B gcc \\-fplugin=vouch\n.I FILE\n.br\n.B vouch\n.I COMMAND\n[\\fIOPTION\\fR...]"
    print ".SH DESCRIPTION"
}

/^$/ { is_list = 0; next }

/^Usage:$/ { heading(".SH", "COMMANDS"); is_list = 1; next }

/^Options of .*:$/ {
    if (!has_options++)
        heading(".SH", "OPTIONS")
    heading(".SS", substr($0, 1, length($0) - 1))
    is_list = 1
    next
}

# A term may have its description on the same line, after a gap.
is_list && /^  [^ ]/ {
    line = substr($0, 3)
    gap = index(line, "  ")
    if (!gap && match(line, /^--[^ ]+ [^ ]+ [^ ]/))
        gap = RLENGTH - 1
    term(gap ? substr(line, 1, gap - 1) : line)
    if (gap && substr(line, gap) ~ /[^ ]/)
        print escaped(substr(line, gap))
    next
}

match($0, /^[A-Z][a-z ]+: /) {
    heading(".SH", toupper(substr($0, 1, RLENGTH - 2)))
    print escaped(substr($0, RLENGTH + 1))
    next
}

{ print escaped($0) }

END {
    print ".SH ENVIRONMENT"
    term("VOUCH_CC")
    print "The compiler that the commands run, in place of the one that Vouch was built for."
    print ".SH SEE ALSO\n.BR gcc (1),\nand the pages in Vouch's\n.I docs\nfolder."
    exit !has_options
}
