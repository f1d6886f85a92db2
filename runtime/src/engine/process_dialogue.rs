//! Takes a process through a dialogue.

use specmill_formats::exchange::{Conversation, Dialogue, Ending, Lockstep, Need, Reply};

use super::patience::{Due, Moment, Patience};
use super::{Deadline, LAST_WORDS, Session, Settings, Wiring};
use crate::{Failure, Program};

pub(super) fn converse(
    program: &Program,
    dialogue: Dialogue,
    settings: &Settings,
) -> Result<Conversation, Failure> {
    let wiring = Wiring {
        merge_stderr: settings.merge_stderr,
        raw_terminal: false,
        limit: dialogue.output_limit(),
    };
    let mut patience = Patience::new(Deadline::after(settings.timeout)?, program.terminal);
    let mut session = Session::start(program, wiring)?;
    let mut lockstep = Lockstep::new(dialogue);
    if let Some(input) = lockstep.input_at_once() {
        session.send(&input);
        session.close_input();
    }
    let ending = loop {
        let need = lockstep.hear(&session.heard.stdout);
        if need == Need::Stop {
            patience.shorten(LAST_WORDS);
        }
        let due = matches!(need, Need::Reader | Need::Rest).then(|| Due {
            needs_rest: need == Need::Rest,
            is_recorded: lockstep.is_recording(),
            inputs_left: lockstep.replies_left(),
        });
        let at_rest = match patience.wait(&mut session, due)? {
            Moment::Output => continue,
            Moment::Over(Ending::TimedOut(_)) | Moment::Stuck if need == Need::Stop => {
                break Ending::Stopped;
            }
            Moment::Over(ending) => break ending,
            Moment::Stuck if !lockstep.program_is_stuck(&session.heard.stdout) => {
                break Ending::Waiting;
            }
            Moment::Stuck => true,
            Moment::Ready => false,
        };
        match lockstep.reply(&session.heard, at_rest) {
            Reply::Line(line) => session.send(&[line.as_bytes(), b"\n"].concat()),
            Reply::Eof => session.close_input(),
            Reply::Cancel => session.link.interrupt(),
        }
    };
    let was_reading =
        if let Ending::TimedOut(_) = ending { patience.is_reading(&mut session) } else { None };
    let unread = session.link.unread();
    let mut conversation = lockstep.finish(session.heard, ending, unread);
    conversation.was_reading = was_reading;
    Ok(conversation)
}
