use specmill::iospec;

iospec! {
    bin = "notes",

    keeps_wildcards { args = ["greet"] }: "
        Name: $name
        Hello, ...!
    ",

    // A comment with a " and a } in it.
    on_one_line { args = ["say", "a \"b\" <c>"] }: r#"a "b" \<c>"#,

    from_inputs { args = ["divide"] }: "
        a: <6>
        b: <3>
        6 / 3 = 2
    ",

    no_longer_fails { args = ["say", "fine"] }: "fine",

    gains_stdout { args = ["--version"], stdout = "notes 1.2.0\n" },

    has_a_new_status {
        args = ["say", "--err", "at 9:41: gone\n", "--end", "3"],
        status = 3, // not found
        stderr = "at [..]: gone\n",
    },

    has_steps {
        steps = [
            { args = ["init"], stdout = "made [CWD]/notes.txt\n" },
            { args = ["add"] }: "Note: <milk>",
            { args = ["list", "--json"], stdout = json(r#"
                {
                  "notes": [
                    "milk"
                  ]
                }
            "#) },
        ],
        files_after = { "notes.txt": "milk\n" },
    },

    has_bytes { args = ["cat"], stdin = b"\xff\"", stdout = b"\xff\"" },
}

iospec!(bin = "notes", file = "tests/iospec/blessing/fresh.io", name = cases);
