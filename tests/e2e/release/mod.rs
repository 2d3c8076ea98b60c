//! The two promises to those who use the first release: its data keeps opening, and its clients keep working.

mod old_data;
