toolchain_type(name = "none")

toolchain(
    name = "runtime_toolchain_definition",
    toolchain = ":none",
    toolchain_type = ":none",
)
