//! Any bytes are refused or read. What is read survives other line ends, every writer, and being placed.

#![no_main]

use lifejar_engine::format::{self, About, DoesNotFit, Format, Limits, Pattern};

/// Small enough for thousands of runs a second, and wide enough for rows of many words.
const MAX_AREA: u64 = 1 << 14;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let limits = Limits::new(1 << 16).with_max_area(MAX_AREA);
    let result = format::read(bytes, &limits);
    if let Ok(text) = str::from_utf8(bytes)
        && !text.contains(|c: char| c.is_control() && c != '\n' && c != '\t')
        && let (Ok(unix), Ok(windows)) = (&result, format::read(text.replace('\n', "\r\n").as_bytes(), &limits))
    {
        assert_eq!(*unix, windows);
    }
    match result {
        Ok(pattern) => {
            reads_back(&pattern);
            is_placed_whole(&pattern);
        }
        Err(error) => assert!(error.to_string().len() < 600 && !error.to_string().contains(char::is_control)),
    }
});

fn reads_back(pattern: &Pattern) {
    if pattern.width().max(pattern.height()) > MAX_AREA {
        return assert_eq!(pattern.population(), 0);
    }
    let about = About::new(pattern.rule().unwrap_or_default()).with_name(pattern.name().unwrap_or_default());
    let cells = pattern.to_bitmap().unwrap();
    assert_eq!(cells.population(), pattern.population());
    assert!(pattern.has_dying_cells() || cells.live_box() == pattern.live_box());
    let states = pattern.rule().unwrap_or_default().states();
    assert!(pattern.dying_states().all(|(x, y, state)| u16::from(state) < states && !cells.get(x as u32, y as u32)));
    for &format in Format::ALL {
        let mut text = Vec::new();
        format::write_pattern(&mut text, format, pattern, &about).unwrap();
        let back = format::read(&text, &Limits::default()).unwrap();
        if format == Format::Life106 {
            assert_eq!(back.to_bitmap().unwrap(), cells.crop(cells.live_box().unwrap_or_default()));
        } else {
            assert!(back.live_cells().eq(pattern.live_cells()), "{format}");
        }
        assert!(format != Format::Rle || back.dying_states().eq(pattern.dying_states()));
        assert!(format == Format::Json || back.rule().unwrap_or_default() == pattern.rule().unwrap_or_default());
    }
}

fn is_placed_whole(pattern: &Pattern) {
    let placed = match pattern.place(70, 9, None, true) {
        Err(DoesNotFit::Needs { width, height }) if width.saturating_mul(height) <= MAX_AREA * 16 => {
            pattern.place(width as u32, height as u32, None, true)
        }
        Err(DoesNotFit::Needs { .. }) => return,
        other => other,
    };
    let placed = placed.unwrap();
    assert_eq!(placed.population(), pattern.population());
    let dying = pattern.place_dying(placed.width(), placed.height(), None, true).unwrap();
    assert_eq!(dying.states().count(), pattern.dying_states().count());
}
