//! The jar on the whole terminal, with keys to pan and to start and stop.

use std::io::{self, IsTerminal, Write};
use std::thread;
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::style::{Color, Print, PrintStyledContent, ResetColor, SetForegroundColor, Stylize};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};
use lifejar_bot::{Client, Error};
use lifejar_engine::Rect;
use lifejar_protocol::{Ask, Command};
use tokio::sync::mpsc;
use tokio::time::{MissedTickBehavior, interval};

use super::drawing::{Glyph, Window, caption, cells_of, standings};
use crate::cli::output::printable;
use crate::cli::palette;

const REDRAW: Duration = Duration::from_millis(33);
const PAN_STEP: i64 = 16;
const HINT: &str = "arrows pan · space starts and stops · n steps · q quits";

pub async fn show(client: Client, view: Option<Rect>) -> anyhow::Result<()> {
    let _screen = Screen::enter()?;
    let (sender, events) = mpsc::channel(64);
    let (quit, mut quitting) = mpsc::channel(1);
    if io::stdin().is_terminal() {
        terminal::enable_raw_mode()?;
        let sender = sender.clone();
        let quit = quit.clone();
        thread::spawn(move || read_keys(&sender, &quit));
    }
    let mut watcher = Watcher { client, view, pan: (0, 0), asked: None, notice: None };
    tokio::select! {
        result = watcher.run(events) => result,
        _ = quitting.recv() => Ok(()),
    }
}

/// Quitting has a channel of its own, so that it works while the watcher waits for a server.
fn read_keys(events: &mpsc::Sender<Event>, quit: &mpsc::Sender<()>) {
    while let Ok(event) = event::read() {
        match event.as_key_press_event() {
            Some(KeyEvent { code: KeyCode::Char('q') | KeyCode::Esc, .. }) => break,
            Some(KeyEvent { code: KeyCode::Char('c'), modifiers: KeyModifiers::CONTROL, .. }) => break,
            // Keys that pile up while the server is away are better lost.
            _ => drop(events.try_send(event)),
        }
    }
    let _ = quit.try_send(());
}

struct Watcher {
    client: Client,
    /// The part of the jar that the user asked for.
    view: Option<Rect>,
    pan: (i64, i64),
    /// The window that the server was last asked for.
    asked: Option<Rect>,
    /// Shown in place of the hint until the next key.
    notice: Option<String>,
}

impl Watcher {
    async fn run(&mut self, mut events: mpsc::Receiver<Event>) -> anyhow::Result<()> {
        let mut redraw = interval(REDRAW);
        redraw.set_missed_tick_behavior(MissedTickBehavior::Delay);
        let mut dirty = true;
        loop {
            let was_dirty = std::mem::replace(&mut dirty, true);
            let outcome = tokio::select! {
                update = self.client.next() => update.map(drop),
                Some(event) = events.recv() => self.press(&event).await,
                _ = redraw.tick(), if was_dirty => {
                    let window = self.paint()?;
                    dirty = self.asked != Some(window);
                    self.look_at(window).await
                }
            };
            match outcome {
                Ok(()) => {}
                Err(Error::Refused(refusal)) => self.notice = Some(printable(refusal)),
                Err(error) if error.is_transient() => {
                    self.notice = Some(format!("{}; reconnecting", printable(error)));
                    self.paint()?;
                    self.client.reconnect().await?;
                    self.notice = None;
                    dirty = true;
                }
                Err(error) => return Err(error.into()),
            }
        }
    }

    async fn press(&mut self, event: &Event) -> Result<(), Error> {
        self.notice = None;
        match event.as_key_press_event().map(|key| key.code) {
            Some(KeyCode::Left) => self.pan.0 -= PAN_STEP,
            Some(KeyCode::Right) => self.pan.0 += PAN_STEP,
            Some(KeyCode::Up) => self.pan.1 -= PAN_STEP,
            Some(KeyCode::Down) => self.pan.1 += PAN_STEP,
            Some(KeyCode::Char(' ')) => {
                let command = if self.client.status().running { Command::Stop } else { Command::Start };
                self.client.send(command).await?;
            }
            Some(KeyCode::Char('n')) => {
                self.client.send(Command::Step { count: 1 }).await?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Mirrors only what is on the screen, which in a large jar saves nearly all the work.
    async fn look_at(&mut self, window: Rect) -> Result<(), Error> {
        if self.asked.replace(window) != Some(window) {
            self.client.send_patiently(Ask::View(window)).await?;
        }
        Ok(())
    }

    /// Returns the cells that it showed.
    fn paint(&mut self) -> io::Result<Rect> {
        let (columns, lines) = terminal::size()?;
        let status = self.client.status();
        let jar = status.shape().rect();
        let area = self.view.and_then(|view| view.intersection(jar)).unwrap_or(jar);
        // The heading, the tally where there are colours, and the footer.
        let text_lines = if status.coloured { 3 } else { 2 };
        let window = Window::fit(area, (columns.into(), lines.saturating_sub(text_lines).into()), &mut self.pan);
        let heading = format!("{} · at {},{}", caption(&self.client), window.cells.x, window.cells.y);
        let room = usize::from(columns.saturating_sub(1));
        let clipped = |text: &str| text.chars().take(room).collect::<String>();

        let mut out = Vec::new();
        queue!(out, terminal::BeginSynchronizedUpdate, cursor::MoveTo(0, 0))?;
        queue!(out, PrintStyledContent(clipped(&heading).bold()), Clear(ClearType::UntilNewLine))?;
        if status.coloured {
            start_next_line(&mut out)?;
            paint_tally(&mut out, self.client.tally().map_or(&[], |feed| &feed.tally), room)?;
        }
        for line in window.draw(cells_of(&self.client)) {
            start_next_line(&mut out)?;
            paint_cells(&mut out, &line, status.coloured)?;
        }
        let footer = clipped(self.notice.as_deref().unwrap_or(HINT));
        queue!(out, cursor::MoveToNextLine(1), Clear(ClearType::FromCursorDown), Print(footer))?;
        queue!(out, terminal::EndSynchronizedUpdate)?;
        io::stdout().write_all(&out)?;
        io::stdout().flush()?;
        Ok(window.cells)
    }
}

fn start_next_line(out: &mut impl Write) -> io::Result<()> {
    queue!(out, cursor::MoveToNextLine(1), Clear(ClearType::UntilNewLine))
}

/// Names as many colours as there is room for, each with its live cells.
fn paint_tally(out: &mut impl Write, tally: &[u64], mut room: usize) -> io::Result<()> {
    for (colour, cells) in standings(tally) {
        let text = format!("{} {cells}  ", palette::name(colour));
        let Some(room_left) = room.checked_sub(text.len()) else { break };
        room = room_left;
        queue!(out, PrintStyledContent(text.with(palette::in_terminal(colour))))?;
    }
    Ok(())
}

/// Where no cell can have a colour, green is free for the wild ones.
fn paint_cells(out: &mut impl Write, line: &[Glyph], coloured: bool) -> io::Result<()> {
    let mut current = None;
    for glyph in line {
        let colour = if coloured { palette::in_terminal(glyph.colour) } else { Color::Green };
        if glyph.symbol != ' ' && current != Some(colour) {
            queue!(out, SetForegroundColor(colour))?;
            current = Some(colour);
        }
        queue!(out, Print(glyph.symbol))?;
    }
    queue!(out, ResetColor)
}

/// Gives the terminal back as it was, however the program ends.
struct Screen;

impl Screen {
    fn enter() -> io::Result<Screen> {
        execute!(io::stdout(), terminal::EnterAlternateScreen, cursor::Hide).map(|()| Screen)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // If the terminal has gone, there is nothing to give back.
        let _ = terminal::disable_raw_mode();
        let _ = execute!(io::stdout(), cursor::Show, terminal::LeaveAlternateScreen);
    }
}
