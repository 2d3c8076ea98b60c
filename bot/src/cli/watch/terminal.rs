//! The jar on the whole terminal, with keys to pan and to start and stop.

use std::io::{self, IsTerminal, Write};
use std::thread;
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEvent, KeyModifiers};
use crossterm::style::{Color, Print, PrintStyledContent, Stylize};
use crossterm::terminal::{self, Clear, ClearType};
use crossterm::{cursor, execute, queue};
use lifejar_bot::{Client, Error};
use lifejar_engine::Rect;
use lifejar_protocol::{Ask, Command};
use tokio::sync::mpsc;
use tokio::time::{MissedTickBehavior, interval};

use super::drawing::{Window, caption};
use crate::cli::printable;

const REDRAW: Duration = Duration::from_millis(33);
const PAN_STEP: i64 = 16;
const HINT: &str = "arrows pan · space starts and stops · n steps · q quits";

pub async fn show(client: Client, view: Option<Rect>) -> anyhow::Result<()> {
    let _screen = Screen::enter()?;
    let (sender, events) = mpsc::channel(64);
    let (quit, mut quitting) = mpsc::channel(1);
    if io::stdin().is_terminal() {
        terminal::enable_raw_mode()?;
        let (sender, quit) = (sender.clone(), quit.clone());
        thread::spawn(move || read_keys(&sender, &quit));
    }
    let mut viewer = Viewer { client, view, pan: (0, 0), asked: None, notice: None };
    tokio::select! {
        result = viewer.run(events) => result,
        _ = quitting.recv() => Ok(()),
    }
}

/// Quitting has a channel of its own, so that it works while the viewer waits for a server.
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

struct Viewer {
    client: Client,
    /// The part of the jar that the user asked for.
    view: Option<Rect>,
    pan: (i64, i64),
    /// The window that the server was last asked for.
    asked: Option<Rect>,
    /// Shown in place of the hint until the next key.
    notice: Option<String>,
}

impl Viewer {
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
                    (self.notice, dirty) = (None, true);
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
            Some(KeyCode::Char(' ')) if self.client.status().running => drop(self.client.send(Command::Stop).await?),
            Some(KeyCode::Char(' ')) => drop(self.client.send(Command::Start).await?),
            Some(KeyCode::Char('n')) => drop(self.client.send(Command::Step { count: 1 }).await?),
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
        let jar = self.client.status().shape().rect();
        let area = self.view.and_then(|view| view.intersection(jar)).unwrap_or(jar);
        let window = Window::fit(area, (columns.into(), lines.saturating_sub(2).into()), &mut self.pan);
        let heading = format!("{} · at {},{}", caption(&self.client), window.cells.x, window.cells.y);
        let clipped = |text: &str| text.chars().take(columns.saturating_sub(1).into()).collect::<String>();

        let mut out = Vec::new();
        let (rest, below) = (Clear(ClearType::UntilNewLine), Clear(ClearType::FromCursorDown));
        queue!(out, terminal::BeginSynchronizedUpdate, cursor::MoveTo(0, 0))?;
        queue!(out, PrintStyledContent(clipped(&heading).bold()), rest)?;
        let picture = window.draw(|x, y| self.client.replica().get(x, y));
        for (line, text) in (1..).zip(&picture) {
            queue!(out, cursor::MoveTo(0, line), rest, PrintStyledContent(text.as_str().with(Color::Green)))?;
        }
        let footer = clipped(self.notice.as_deref().unwrap_or(HINT));
        queue!(
            out,
            cursor::MoveTo(0, picture.len() as u16 + 1),
            below,
            Print(footer),
            terminal::EndSynchronizedUpdate
        )?;
        io::stdout().write_all(&out).and_then(|()| io::stdout().flush()).map(|()| window.cells)
    }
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
