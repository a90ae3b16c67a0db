//! The proleptic Gregorian calendar, by Howard Hinnant's algorithms. chrono's range ends at the year 262,142, and
//! Spark's does not.

const DAYS_IN_400_YEARS: i64 = 146_097;
/// From the first of March of the year 0.
const DAYS_BEFORE_EPOCH: i64 = 719_468;
/// Java's.
const LAST_YEAR: i64 = 999_999_999;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CivilDate {
    pub year: i64,
    pub month: u32,
    pub day: u32,
}

impl CivilDate {
    /// `None` if there is no such date.
    pub fn new(year: i64, month: i64, day: i64) -> Option<Self> {
        let date = Self { year, month: month.try_into().ok()?, day: day.try_into().ok()? };
        let has_month = (-LAST_YEAR..=LAST_YEAR).contains(&year) && (1..=12).contains(&month);
        (has_month && (1..=date.days_in_month()).contains(&date.day)).then_some(date)
    }

    pub fn from_days(days_since_epoch: impl Into<i64>) -> Self {
        let shifted = days_since_epoch.into() + DAYS_BEFORE_EPOCH;
        let day_of_era = shifted.rem_euclid(DAYS_IN_400_YEARS) as u32;
        let year_of_era = (day_of_era - day_of_era / 1460 + day_of_era / 36_524 - day_of_era / 146_096) / 365;
        let day_of_year = day_of_era - (365 * year_of_era + year_of_era / 4 - year_of_era / 100);
        let months_since_march = (5 * day_of_year + 2) / 153;
        let day = day_of_year - (153 * months_since_march + 2) / 5 + 1;
        let month = (months_since_march + 2) % 12 + 1;
        let year = shifted.div_euclid(DAYS_IN_400_YEARS) * 400 + i64::from(year_of_era) + i64::from(month <= 2);
        Self { year, month, day }
    }

    /// Since 1970.
    pub fn days(self) -> i64 {
        let year = self.year - i64::from(self.month <= 2);
        let year_of_era = year.rem_euclid(400) as u32;
        let day_of_year = (153 * ((self.month + 9) % 12) + 2) / 5 + self.day - 1;
        let day_of_era = year_of_era * 365 + year_of_era / 4 - year_of_era / 100 + day_of_year;
        year.div_euclid(400) * DAYS_IN_400_YEARS + i64::from(day_of_era) - DAYS_BEFORE_EPOCH
    }

    /// The first day of a month of this date's year.
    pub fn first_of(self, month: u32) -> Self {
        Self { month, day: 1, ..self }
    }

    pub fn days_in_month(self) -> u32 {
        match self.month {
            2 => 28 + u32::from(self.year % 4 == 0 && (self.year % 100 != 0 || self.year % 400 == 0)),
            4 | 6 | 9 | 11 => 30,
            _ => 31,
        }
    }

    pub fn day_of_year(self) -> i64 {
        self.days() - self.first_of(1).days() + 1
    }

    pub fn quarter(self) -> u32 {
        self.month.div_ceil(3)
    }

    /// Since the start of the year 0.
    pub fn months(self) -> i64 {
        self.year * 12 + i64::from(self.month) - 1
    }

    /// A day that the new month lacks becomes its last.
    pub fn plus_months(self, count: i32) -> Self {
        let months = self.months() + i64::from(count);
        let later = Self { year: months.div_euclid(12), month: months.rem_euclid(12) as u32 + 1, ..self };
        Self { day: self.day.min(later.days_in_month()), ..later }
    }
}

/// From 0 for Monday.
pub fn weekday(days_since_epoch: impl Into<i64>) -> i32 {
    (days_since_epoch.into() + 3).rem_euclid(7) as i32
}
