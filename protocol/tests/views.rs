use lifejar_engine::Rect;
use lifejar_protocol::Encoding::{Json, Packed};
use lifejar_protocol::{ErrorCode, view};

#[test]
fn the_default_is_the_jar_or_its_centre() {
    assert_eq!(view::resolve(None, 512, 512, Json), Ok(Rect::new(0, 0, 512, 512)));
    assert_eq!(view::resolve(None, 16_384, 16, Json), Ok(Rect::new(0, 0, 16_384, 16)));
    assert_eq!(view::resolve(None, 1024, 1024, Json), Ok(Rect::new(256, 256, 512, 512)));
    assert_eq!(view::resolve(None, 1024, 1024, Packed), Ok(Rect::new(0, 0, 1024, 1024)));
    assert_eq!(view::resolve(None, 16_384, 16_384, Packed), Ok(Rect::new(6144, 6144, 4096, 4096)));
}

#[test]
fn a_view_is_clipped_and_widened_alike_for_every_encoding() {
    for encoding in [Json, Packed] {
        let resolve = |text| view::resolve(Some(view::parse(text).unwrap()), 1500, 900, encoding);
        assert_eq!(resolve("1400,300,500,40"), Ok(Rect::new(1280, 256, 220, 128)));
        assert_eq!(resolve("-200, -5, 201, 134"), Ok(Rect::new(0, 0, 128, 256)));
    }
}

#[test]
fn impossible_views_are_refused() {
    let code = |text, encoding| {
        view::parse(text).and_then(|view| view::resolve(Some(view), 8192, 8192, encoding)).unwrap_err().code
    };
    assert_eq!(code("0,0,1025,1024", Json), ErrorCode::TooLarge);
    assert_eq!(code("0,0,4096,4097", Packed), ErrorCode::TooLarge);
    assert_eq!(code("0,0,9223372036854775807,9223372036854775807", Packed), ErrorCode::TooLarge);
    for outside in ["8192,0,5,5", "-5,0,5,5", "-9223372036854775808,0,5,5", "9223372036854775807,0,5,5"] {
        assert_eq!(code(outside, Json), ErrorCode::OutOfBounds, "{outside}");
    }
    for malformed in ["", "1,2,3", "1,2,3,4,5", "0,0,0,5", "0,0,5,-5", "a,b,c,d"] {
        assert_eq!(code(malformed, Json), ErrorCode::BadMessage, "{malformed}");
    }
}
