//! What must hold, when a case is compiled, for it to be run.

use specmill_formats::iospec::{Case, Setting};
use specmill_formats::source::{Place, SpecError};

use crate::{code, package};

/// Why a case with these settings is `#[ignore]`d, if it is; and items that have Cargo expand the
/// macro again when the variables behind that change.
pub(super) fn reason_to_ignore(shared: &[Setting], own: &[Setting]) -> (Option<String>, String) {
    let (mut reason, mut watches) = (None, String::new());
    let mut watch = |variable: &str| {
        let variable = code::string(variable);
        watches +=
            &format!("const _: ::core::option::Option<&str> = ::core::option_env!({variable});");
    };
    for setting in shared.iter().chain(own) {
        let unmet = setting.unmet_need();
        match setting {
            Setting::Ignore(why) if why.is_empty() => reason = Some("`@ignore`".to_owned()),
            Setting::Ignore(why) => reason = Some(why.clone()),
            Setting::NeedsEnv(names) => names.iter().for_each(|name| watch(name)),
            Setting::NeedsProgram(_) if unmet.is_some() => watch("PATH"),
            _ => {}
        }
        reason = reason.or(unmet.map(|need| format!("needs {need}")));
    }
    (reason, watches)
}

/// Refuses a case that gives its program a file or a folder that is not there.
pub(super) fn check_fixtures(case: &Case, file: &str) -> Result<(), SpecError> {
    for run in [case].into_iter().chain(&case.steps) {
        for (index, setting) in run.settings.iter().enumerate() {
            let Some(name) = setting.fixture() else { continue };
            let path = package::root().join(name);
            let (is_there, what) = match setting {
                Setting::Files(_) => (path.is_dir(), "folder"),
                _ => (path.is_file(), "file"),
            };
            if !is_there {
                return Err(SpecError::new(format!("there is no {what} `{name}`"))
                    .at(Place::line(file, run.line_of_setting(index)))
                    .help("paths are relative to the folder of `Cargo.toml`"));
            }
        }
    }
    Ok(())
}
