//! Refuses settings that contradict each other or their case, and so could not all be checked.

use super::lines::{Mistake, Result};
use super::settings::{Contents, Exit, Setting};
use super::tree::{Atom, Case, Kind};

pub(super) fn check<'a>(case: &Case, text: &'a str) -> Result<'a, ()> {
    check_run(case, false, text)?;
    for step in &case.steps {
        check_run(step, true, text)?;
    }
    Ok(())
}

fn check_run<'a>(run: &Case, is_step: bool, text: &'a str) -> Result<'a, ()> {
    let mut given = [false; 5];
    for (index, setting) in run.settings.iter().enumerate() {
        let slot = match setting {
            Setting::Stdin(_) => Some(0),
            Setting::Stdout(_) => Some(1),
            Setting::Stderr(_) => Some(2),
            Setting::Status(_) => Some(3),
            Setting::TimeoutMs(_) => Some(4),
            _ => None,
        };
        let is_repeated = slot.is_some_and(|slot| std::mem::replace(&mut given[slot], true));
        let fault = if is_repeated {
            Some(("is given twice", "remove one"))
        } else {
            fault(setting, run, is_step)
        };
        if let Some((message, help)) = fault {
            let at = &text[run.layout.settings[index].bytes.clone()];
            return Err(Mistake::new(at, &format!("`{}` {message}", setting.name()), help));
        }
    }
    Ok(())
}

fn fault(setting: &Setting, run: &Case, is_step: bool) -> Option<(&'static str, &'static str)> {
    let has_inputs =
        || run.kind == Kind::Input || run.atoms.iter().any(|atom: &Atom| atom.pieces().is_none());
    let is_folder_with_contents = |name: &str, contents: &Contents| {
        name.ends_with('/')
            && !matches!(contents, Contents::Inline(inline) if inline.contents.is_empty())
    };
    Some(match setting {
        Setting::Stdin(_) | Setting::Stdout(_) | Setting::Stderr(_) | Setting::Status(_)
            if !run.steps.is_empty() =>
        {
            ("belongs to one run, and this case has steps", "move it into a step")
        }
        Setting::NeedsProgram(_) | Setting::NeedsEnv(_) | Setting::Cfg(_) | Setting::Ignore(_)
            if is_step =>
        {
            ("belongs to a whole case", "move it above the steps")
        }
        Setting::Stdin(_)
        | Setting::Stdout(_)
        | Setting::Stderr(_)
        | Setting::Status(_)
        | Setting::FileAfter(..)
        | Setting::FilesAfter(_)
        | Setting::NoOtherFiles
            if run.kind == Kind::BuildError =>
        {
            ("cannot be checked, as a program that fails to build never runs", "remove it")
        }
        Setting::Stdout(_) if run.kind == Kind::Input || !run.atoms.is_empty() => {
            ("cannot be used with a transcript, which is stdout too", "remove one")
        }
        Setting::Stdin(_) if !run.atoms.is_empty() && has_inputs() => {
            ("cannot be used with a transcript that has inputs", "remove one")
        }
        Setting::Stderr(_)
            if run.settings.contains(&Setting::MergeStderr)
                || run.settings.contains(&Setting::Terminal) =>
        {
            ("cannot be checked, as it is merged into stdout", "expect its text there")
        }
        Setting::Status(Exit::Code(0)) if run.kind == Kind::RuntimeError => {
            ("cannot be 0 with `@runtime-error`", "remove one")
        }
        Setting::Status(_) if run.kind == Kind::TimeoutError => {
            ("cannot be used with `@timeout-error`", "remove one")
        }
        Setting::File(name, contents) | Setting::FileAfter(name, Some(contents))
            if is_folder_with_contents(name, contents) =>
        {
            ("gives contents to a folder", "drop the `/` at the end of the name, or the contents")
        }
        _ => return None,
    })
}
