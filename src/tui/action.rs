//! What a key can do. These names are also the vocabulary of `keys.toml`.

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Action {
    Quit,
    Back,
    Help,
    Frustrated,
    Listening,
    ComputerPiano,
    Options,
    Up,
    Down,
    PageUp,
    PageDown,
    First,
    Last,
    Today,
    Library,
    Journal,
    Progress,
    NextTab,
    PreviousTab,
    Easier,
    Open,
    Timer,
    Log,
    Preview,
    Details,
    Favourite,
    MoreLike,
    Dismiss,
    Versions,
    Download,
    Assign,
    SetLevel,
    Manage,
    StartPlan,
    More,
    Less,
    SightRead,
    Search,
    Add,
    AddPaper,
    Sort,
    Filter,
    Levels,
    DownloadAll,
    Remove,
    Goal,
    Report,
    StartStop,
    Mode,
    Hands,
    View,
    Loop,
    Passages,
    Restart,
    Tempo,
    Click,
    Beats,
    Ramp,
    Accompany,
    NoteNames,
    Repeats,
    PreviousBar,
    NextBar,
    Skip,
    Finish,
    NextStep,
    Rate1,
    Rate2,
    Rate3,
    Rate4,
    Rate5,
    LoopWorst,
    Replay,
    Correct,
    Keep,
    Export,
}

/// A group of keys, and a section of `keys.toml`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case", ascii_case_insensitive)]
pub enum Context {
    Everywhere,
    Lists,
    Tabs,
    Piece,
    Today,
    Library,
    Log,
    Progress,
    Practice,
    Timer,
    Results,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
pub enum Screen {
    Today,
    Library,
    Log,
    Progress,
    Details,
    Practice,
    Timer,
    Results,
}

impl Screen {
    /// Each with the action that shows it.
    pub const TABS: [(Self, Action); 4] = [
        (Self::Today, Action::Today),
        (Self::Library, Action::Library),
        (Self::Log, Action::Journal),
        (Self::Progress, Action::Progress),
    ];

    /// The groups of keys that work here, in the order in which the footer offers them.
    pub const fn contexts(self) -> &'static [Context] {
        use Context::*;
        match self {
            Self::Today => &[Piece, Today, Tabs, Lists, Everywhere],
            Self::Library => &[Library, Piece, Tabs, Lists, Everywhere],
            Self::Log => &[Log, Tabs, Lists, Everywhere],
            Self::Progress => &[Progress, Tabs, Lists, Everywhere],
            Self::Details => &[Piece, Tabs, Everywhere],
            Self::Practice => &[Practice, Everywhere],
            Self::Timer => &[Timer, Everywhere],
            Self::Results => &[Results, Lists, Everywhere],
        }
    }
}
