command_sources = files(
)
