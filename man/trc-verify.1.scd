trc-verify(1)

# NAME

trc-verify - check every byte of a trace, and list what is wrong

# SYNOPSIS

*trc verify* _FILE_...

# DESCRIPTION

Reads every frame without trusting the index, checks its checksum, and decodes
every event with its metadata, those of a live file too. Other commands check
only what they need, and list at most ten findings of damage.

It prints each finding on standard output, with the file's name and, for damaged
bytes, their offset. The last line starts with "ok" or "damaged", and counts the
chunks that are whole.

A program that has died or is running gets a note. With its live file there,
that is not damage.

It takes only the flags of every command; see *trc*(1).

# EXIT STATUS

0 if all is whole, 3 if anything is damaged or cut short, 1 if a file cannot be
read, is no trace or is past a limit, and 2 for bad usage.

# EXAMPLES

```
trc verify app.trc || trc recover app.trc -o saved.trc
```

# SEE ALSO

*trc*(1), *trc-recover*(1), *trc*(5)
