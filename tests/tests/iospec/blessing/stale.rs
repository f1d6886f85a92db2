use specmill::iospec;

iospec! {
    bin = "notes",

    #[ignore = "is blessed in a copy"]
    keeps_wildcards { args = ["greet"] }: "
        Who? $name
        Hi, ...!
    ",

    // A comment with a " and a } in it.
    #[ignore = "is blessed in a copy"]
    on_one_line { args = ["say", "a \"b\" <c>"] }: "old",

    #[ignore = "is blessed in a copy"]
    from_inputs { args = ["divide"] }: "@input 6;3",

    #[ignore = "is blessed in a copy"]
    no_longer_fails { args = ["say", "fine"] }: "@runtime-error\n@error\n    boom",

    #[ignore = "is blessed in a copy"]
    gains_stdout { args = ["--version"] },

    #[ignore = "is blessed in a copy"]
    has_a_new_status {
        args = ["say", "--err", "at 9:41: gone\n", "--end", "3"],
        status = 2, // not found
        stderr = "at [..]: lost\n",
    },

    #[ignore = "is blessed in a copy"]
    has_steps {
        steps = [
            { args = ["init"], stdout = "" },
            { args = ["add"] }: "<milk>",
            { args = ["list", "--json"], stdout = json({}) },
        ],
        files_after = { "notes.txt": "eggs\n" },
    },

    #[ignore = "is blessed in a copy"]
    has_bytes { args = ["cat"], stdin = b"\xff\"", stdout = b"" },
}

iospec!(bin = "notes", file = "tests/iospec/blessing/stale.io", name = cases);
