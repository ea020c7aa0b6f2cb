//! Score time and performance time, each with its own type.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Div, Mul, Sub, SubAssign};

use serde::{Deserialize, Serialize};

/// A position or length in a score, as a whole number of tiny fractions of a quarter note.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Quarters(pub i64);

impl Quarters {
    pub const ZERO: Self = Self(0);
    /// 2¹⁰ · 3³ · 5² · 7 · 11 · 13, which holds ordinary tuplets and MIDI resolutions exactly.
    pub const ONE: Self = Self(691_891_200);

    /// `numerator / denominator` quarter notes. The denominator must be positive.
    pub const fn ratio(numerator: i64, denominator: i64) -> Self {
        let (scaled, denominator) = (numerator as i128 * Self::ONE.0 as i128, denominator as i128);
        Self((scaled + denominator / 2).div_euclid(denominator) as i64)
    }

    pub const fn whole(quarters: i64) -> Self {
        Self(quarters * Self::ONE.0)
    }

    pub fn from_f64(quarters: f64) -> Self {
        Self((quarters * Self::ONE.0 as f64).round() as i64)
    }

    pub fn as_f64(self) -> f64 {
        self.0 as f64 / Self::ONE.0 as f64
    }
}

/// A moment or length in a performance, in microseconds.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Micros(pub i64);

impl Micros {
    pub const ZERO: Self = Self(0);

    pub const fn from_millis(millis: i64) -> Self {
        Self(millis * 1000)
    }

    pub fn from_seconds(seconds: f64) -> Self {
        Self((seconds * 1e6).round() as i64)
    }

    pub fn as_seconds(self) -> f64 {
        self.0 as f64 / 1e6
    }
}

macro_rules! time_arithmetic {
    ($($time:ident),*) => {$(
        impl Add for $time {
            type Output = Self;
            fn add(self, other: Self) -> Self { Self(self.0 + other.0) }
        }
        impl Sub for $time {
            type Output = Self;
            fn sub(self, other: Self) -> Self { Self(self.0 - other.0) }
        }
        impl Mul<i64> for $time {
            type Output = Self;
            fn mul(self, factor: i64) -> Self { Self(self.0 * factor) }
        }
        impl Div<i64> for $time {
            type Output = Self;
            fn div(self, divisor: i64) -> Self { Self(self.0 / divisor) }
        }
        impl AddAssign for $time {
            fn add_assign(&mut self, other: Self) { self.0 += other.0 }
        }
        impl SubAssign for $time {
            fn sub_assign(&mut self, other: Self) { self.0 -= other.0 }
        }
        impl Sum for $time {
            fn sum<I: Iterator<Item = Self>>(times: I) -> Self { times.fold(Self::ZERO, Add::add) }
        }
    )*};
}

time_arithmetic!(Quarters, Micros);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tuplets_add_up_exactly() {
        for parts in [3, 5, 6, 7, 9, 11, 13, 480, 960, 1024] {
            assert_eq!(Quarters::ratio(1, parts) * parts, Quarters::ONE);
        }
    }
}
