//! The English names of the most used time zones, for the pattern letter `z`.

use crate::error::{Result, bail};
use crate::values::TimeZone;
use crate::values::calendar::{DAY, HOUR, MINUTE};

/// Minutes ahead of UTC in winter, the short and the full names in winter and in summer, and the regions.
/// A name is read as the first of the regions.
type Names = (i64, [&'static str; 2], [&'static str; 2], &'static [&'static str]);

#[rustfmt::skip]
const READ_AND_WRITTEN: &[Names] = &[
    (0, ["UTC", "UTC"], ["Coordinated Universal Time"; 2], &["UTC", "Etc/UTC"]),
    (0, ["GMT", "GMT"], ["Greenwich Mean Time"; 2], &["GMT", "Etc/GMT"]),
    (-600, ["HST", "HDT"], ["Hawaii-Aleutian Standard Time", "Hawaii-Aleutian Daylight Time"], &["Pacific/Honolulu"]),
    (-480, ["PST", "PDT"], ["Pacific Standard Time", "Pacific Daylight Time"],
        &["America/Los_Angeles", "America/Vancouver", "US/Pacific"]),
    (-420, ["MST", "MDT"], ["Mountain Standard Time", "Mountain Daylight Time"],
        &["America/Denver", "America/Phoenix", "America/Edmonton", "US/Mountain"]),
    (-360, ["CST", "CDT"], ["Central Standard Time", "Central Daylight Time"],
        &["America/Chicago", "America/Mexico_City", "America/Winnipeg", "US/Central"]),
    (-300, ["EST", "EDT"], ["Eastern Standard Time", "Eastern Daylight Time"],
        &["America/New_York", "America/Toronto", "America/Detroit", "US/Eastern"]),
    (-240, ["AST", "ADT"], ["Atlantic Standard Time", "Atlantic Daylight Time"], &["America/Halifax"]),
    (-210, ["NST", "NDT"], ["Newfoundland Standard Time", "Newfoundland Daylight Time"], &["America/St_Johns"]),
    (-180, ["BRT", "BRST"], ["Brasilia Standard Time", "Brasilia Summer Time"], &["America/Sao_Paulo"]),
    (0, ["WET", "WEST"], ["Western European Standard Time", "Western European Summer Time"],
        &["Atlantic/Canary", "Europe/Lisbon"]),
    (60, ["CET", "CEST"], ["Central European Standard Time", "Central European Summer Time"],
        &["Europe/Paris", "Europe/Amsterdam", "Europe/Berlin", "Europe/Brussels", "Europe/Budapest",
          "Europe/Copenhagen", "Europe/Madrid", "Europe/Oslo", "Europe/Prague", "Europe/Rome", "Europe/Stockholm",
          "Europe/Vienna", "Europe/Warsaw", "Europe/Zurich"]),
    (120, ["EET", "EEST"], ["Eastern European Standard Time", "Eastern European Summer Time"],
        &["Europe/Bucharest", "Africa/Cairo", "Europe/Athens", "Europe/Helsinki", "Europe/Kyiv"]),
    (120, ["SAST", "SAST"], ["South Africa Standard Time", "South Africa Summer Time"], &["Africa/Johannesburg"]),
    (180, ["MSK", "MSD"], ["Moscow Standard Time", "Moscow Summer Time"], &["Europe/Moscow"]),
    (480, ["SGT", "SGST"], ["Singapore Standard Time", "Singapore Summer Time"], &["Asia/Singapore"]),
    (480, ["HKT", "HKST"], ["Hong Kong Standard Time", "Hong Kong Summer Time"], &["Asia/Hong_Kong"]),
    (540, ["JST", "JDT"], ["Japan Standard Time", "Japan Daylight Time"], &["Asia/Tokyo"]),
    (540, ["KST", "KDT"], ["Korean Standard Time", "Korean Daylight Time"], &["Asia/Seoul"]),
    (600, ["AEST", "AEDT"], ["Australian Eastern Standard Time", "Australian Eastern Daylight Time"],
        &["Australia/Sydney", "Australia/Brisbane", "Australia/Melbourne"]),
    (720, ["NZST", "NZDT"], ["New Zealand Standard Time", "New Zealand Daylight Time"], &["Pacific/Auckland"]),
];

/// Java reads these names as other regions, and which ones depends on its version.
#[rustfmt::skip]
const ONLY_WRITTEN: &[Names] = &[
    (-540, ["AKST", "AKDT"], ["Alaska Standard Time", "Alaska Daylight Time"], &["America/Anchorage"]),
    (0, ["GMT", "BST"], ["Greenwich Mean Time", "British Summer Time"], &["Europe/London"]),
    (120, ["IST", "IDT"], ["Israel Standard Time", "Israel Daylight Time"], &["Asia/Jerusalem"]),
    (240, ["GST", "GDT"], ["Gulf Standard Time", "Gulf Daylight Time"], &["Asia/Dubai"]),
    (330, ["IST", "IDT"], ["India Standard Time", "India Daylight Time"], &["Asia/Kolkata", "Asia/Calcutta"]),
    (420, ["ICT", "ICST"], ["Indochina Time", "Indochina Summer Time"], &["Asia/Bangkok", "Asia/Ho_Chi_Minh"]),
    (420, ["WIB", "WIST"], ["Western Indonesia Time", "West Indonesia Summer Time"], &["Asia/Jakarta"]),
    (480, ["CST", "CDT"], ["China Standard Time", "China Daylight Time"], &["Asia/Shanghai", "PRC"]),
];

/// `None` for an offset, which is its own name.
pub fn name(id: &[u8], zone: TimeZone, instant: i64, is_full: bool) -> Result<Option<&'static str>> {
    let has_zone = |(.., regions): &&Names| regions.iter().any(|region| region.as_bytes() == id);
    if let Some((minutes, short, full, _)) = READ_AND_WRITTEN.iter().chain(ONLY_WRITTEN).find(has_zone) {
        let ahead = |days: i64| zone.offset_at(instant.saturating_add(days * DAY)) - minutes * MINUTE;
        let is_summer = ahead(0) == HOUR && [-120, 120, 180].into_iter().any(|days| ahead(days) == 0);
        if is_summer || ahead(0) == 0 {
            return Ok(Some(if is_full { full } else { short }[usize::from(is_summer)]));
        }
    } else if zone.is_fixed() {
        return Ok(None);
    }
    bail!(Unsupported, "The pattern letter z is not supported for {zone} at that time. Use VV or XXX.")
}

/// The length of the name that starts the text, and its zone.
pub fn find(text: &[u8], is_full: bool) -> Option<(usize, TimeZone)> {
    let starts_text = |name: &&&str| {
        text.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name.as_bytes()))
            && !text.get(name.len()).is_some_and(u8::is_ascii_alphanumeric)
    };
    READ_AND_WRITTEN.iter().find_map(|(_, short, full, regions)| {
        Some((if is_full { full } else { short }.iter().find(starts_text)?.len(), TimeZone::region(regions[0])?))
    })
}
