//! The best that a fix can be, by where it is made.

use crate::diagnostic::Applicability::{Manual, Unsafe};
use crate::diagnostic::Reason;

/// Ordered from the mildest. Where several hold, a fix is told the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Limit {
    /// A word that is no flag follows it.
    BeforeStray,
    RestartsPods,
    UnknownReader,
    PartOfObject,
    /// The component does not follow the cluster's version.
    OwnImage,
    /// The text is a template that kubelift does not render.
    Template,
    /// A string or an unknown program holds the command.
    UnknownRunner,
    /// An option such as `--kubelet-arg` is given to a program that is not known to take it.
    UnknownProgram,
    VersionTest,
    /// Only its name says that a component is given the variable.
    UnknownVariable,
    /// It is not known how the variable is passed, and the fixes leave nothing in it.
    EmptiedVariable,
    /// A variable of the environment, or `"$@"`, brings it to the component.
    Indirect,
    SharedVariable,
    /// Text is joined to the variable's last word.
    ExtendedVariable,
    /// The script counts the elements of an array.
    IndexedVariable,
    /// A function of the script takes the arguments by position.
    CountedArguments,
    /// The script's variables decide which arguments come together.
    UnknownOrder,
    /// A flag that takes a value has none in sight.
    MissingValue,
    /// It follows a flag that may take it for its value, or a `--`.
    MayBeValue,
    SplitValue,
    SwallowedFlag,
    ReplacesMachines,
    /// The words may not be what they seem.
    Garbled,
    /// A variable holds the value of an option such as `--kubelet-arg`.
    DetachedValue,
    /// An expansion or an action is joined to a gate's name.
    JoinedName,
    /// A variable is given to a second component.
    OtherComponent,
    /// A loop's variable names the component.
    LoopedProgram,
    /// The arguments are written in a way that is read, but not edited.
    ByHand,
    /// `read` or `mapfile` brings it into a variable, cut as `IFS` and their options say.
    SplitByRead,
    /// A flag has a new name, and here a field stands for it.
    RenamedField,
    /// What replaces a gate cannot be said on a command line.
    NeedsFile,
    ImmutableField,
    ImmutableJob,
    ImmutablePod,
    /// It may be a static Pod, but looks like one that is applied.
    PodOfApi,
}

impl Limit {
    /// The limit on what an object of this version hands to its machines: arguments, files and scripts.
    pub fn of_machines(api: &str) -> Option<Self> {
        let replaces_machines = api.contains("cluster.x-k8s.io/")
            || ["kops", "karpenter.", "machineconfiguration.openshift.io/"]
                .iter()
                .any(|start| api.starts_with(start));
        replaces_machines.then_some(Self::ReplacesMachines)
    }

    /// Whether it holds for a component's own arguments. The upgrade restarts the component anyway, and a bare Pod
    /// that runs one is a static Pod, wherever its file lies.
    pub fn binds_arguments(self) -> bool {
        !matches!(self, Self::RestartsPods | Self::ImmutablePod)
    }

    pub fn reason(self) -> Reason {
        let (applicability, text) = match self {
            Self::RestartsPods => (Unsafe, "Applying the fix restarts the pods."),
            Self::UnknownReader => (
                Unsafe,
                "It is nested in a document whose reader may expect the old version.",
            ),
            Self::OwnImage => (
                Unsafe,
                "An upgrade of the cluster leaves the image that reads this as it is: raise the pin first.",
            ),
            Self::PartOfObject => (
                Unsafe,
                "It may be only part of an object, and a default that the fix writes would replace the live value.",
            ),
            Self::Template => (Unsafe, "It stands in a template, so check what that renders."),
            Self::UnknownRunner => (Unsafe, "It is not certain that this text is run as a command."),
            Self::UnknownProgram => (
                Unsafe,
                "It is not known what the program that is given this word does with it.",
            ),
            Self::MayBeValue => (Unsafe, "After the word before it, this may be a value and not a flag."),
            Self::BeforeStray => (
                Unsafe,
                "The word after it may be meant as its value, and would be left behind.",
            ),
            Self::Indirect => (
                Unsafe,
                "It reaches the component through a variable or `$@`, whose other readers are not known.",
            ),
            Self::SharedVariable => (Unsafe, "The variable that holds it has other readers."),
            Self::VersionTest => (
                Unsafe,
                "The file tests the version of Kubernetes, so this may be meant for older clusters.",
            ),
            Self::UnknownVariable => (
                Unsafe,
                "Nothing here shows which program is given the variable that holds it.",
            ),
            Self::EmptiedVariable => (
                Unsafe,
                "The fix empties a variable or a word, which may then be passed as an empty argument, or not at all.",
            ),
            Self::ExtendedVariable => (Unsafe, "The script joins more text to the variable that holds it."),
            Self::IndexedVariable => (
                Unsafe,
                "The script names an element of this array by its index, which the fix may shift.",
            ),
            Self::CountedArguments => (
                Unsafe,
                "It is given to a function that takes its arguments by position, which the fix may shift.",
            ),
            Self::UnknownOrder => (
                Unsafe,
                "Another setting may apply too, and which of them counts is only known when the script runs.",
            ),
            Self::SplitValue => (
                Unsafe,
                "A variable on this command line holds a value with more flags after it.",
            ),
            Self::SwallowedFlag => (
                Unsafe,
                "A variable on this command line may end in an option that takes the next flag for its value.",
            ),
            Self::MissingValue => (Unsafe, "Its value is not beside it, and must go with it."),
            Self::Garbled => (
                Manual,
                "It is not certain where the words here begin and end, so it must be changed by hand.",
            ),
            Self::DetachedValue => (
                Manual,
                "The option that passes this variable stands elsewhere, so change both by hand.",
            ),
            Self::JoinedName => (
                Manual,
                "A variable or a template's action is joined to its name, so it must be changed by hand.",
            ),
            Self::OtherComponent => (Manual, "The variable that holds it is given to another component too."),
            Self::LoopedProgram => (Manual, "A loop gives this command line to other programs too."),
            Self::ByHand => (Manual, "Arguments that are written this way must be changed by hand."),
            Self::SplitByRead => (
                Manual,
                "It reaches the component through `read` or `mapfile`, so it must be changed by hand.",
            ),
            Self::ReplacesMachines => (Unsafe, "Applying the fix replaces machines."),
            Self::RenamedField => (Manual, "Use the field that stands for the new flag."),
            Self::NeedsFile => (
                Manual,
                "PublicKeysECDSA becomes `encryptionAlgorithm` in a configuration file.",
            ),
            Self::ImmutableField => (Manual, "That field is immutable."),
            Self::ImmutableJob => (
                Manual,
                "A Job's pod template is immutable: change it when the Job is next created.",
            ),
            Self::PodOfApi => (
                Unsafe,
                "Unless this is a static Pod, its spec is immutable: delete the live Pod before you apply it.",
            ),
            Self::ImmutablePod => (
                Manual,
                "A Pod's spec is immutable: change it when the Pod is next created.",
            ),
        };
        Reason::fixed(applicability, text)
    }
}
