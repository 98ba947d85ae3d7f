"""The known mistakes, each with the lesson that teaches the right way."""

from dataclasses import dataclass

LESSONS = {
    1: "01_distances",
    2: "02_scaling",
    3: "03_clustering",
    4: "04_linkages",
    5: "05_nearest_neighbours",
    6: "06_learning_machine",
    7: "07_pnn",
    8: "08_validation",
}


@dataclass(frozen=True)
class Mistake:
    name: str
    advice: str
    lesson: int

    @property
    def link(self) -> str:
        """From a notebook in exercises/."""
        return f"../notebooks/{LESSONS[self.lesson]}.ipynb"


NO_ABSOLUTE = Mistake(
    "Missing absolute value",
    "The signs were kept, so rises cancel falls. Make each gap positive before adding.",
    1,
)
EUCLIDEAN_FOR_MANHATTAN = Mistake(
    "Euclidean for Manhattan",
    "The gaps were squared. The Manhattan distance takes them as they are.",
    1,
)
NO_SQUARES = Mistake("Gaps not squared", "These are sums of the gaps. Square each gap first.", 1)
SQUARED_SUM = Mistake(
    "Squared after adding", "Square each gap, and then add: (a + b)² is not a² + b².", 1
)
NO_ROOT = Mistake(
    "Missing square root", "This is still the square. Take the root to get back to the unit.", 1
)
FARTHEST = Mistake(
    "Largest for smallest", "The most alike are those with the smallest distance.", 1
)
TOO_COARSE = Mistake("Rounded too far", "The working is right. Keep the decimals asked for.", 1)
SIGNS_DROPPED = Mistake("Signs dropped", "A value below the mean keeps its minus sign.", 2)
NOT_DIVIDED = Mistake("Not divided by n − 1", "Divide the sum of squares before the root.", 2)
MEDIAN = Mistake("Median for mean", "This is the middle value. Add all, and divide by n.", 2)
REVERSED = Mistake(
    "Wrong sign", "Subtract the mean from the value: one above the mean comes out positive.", 2
)
N_FOR_N_MINUS_1 = Mistake(
    "n for n − 1", "The sum of squares was divided by n. A sample's variance divides by n − 1.", 2
)
VARIANCE = Mistake(
    "Missing square root", "This uses the variance, s². The standard deviation is its root.", 2
)
NOT_CENTRED = Mistake("Mean not subtracted", "Divide the deviation by s, not the value itself.", 2)
MAX_FOR_MIN = Mistake(
    "Maximum for minimum", "Single linkage goes by the nearest members: keep the smallest.", 3
)
MIN_FOR_MAX = Mistake(
    "Minimum for maximum", "Complete linkage goes by the farthest members: keep the largest.", 4
)
AVERAGED = Mistake(
    "Average for extreme", "The old distances were averaged. This linkage keeps one of them.", 3
)
MIN_FOR_MEAN = Mistake(
    "Minimum for average", "That is single linkage. Average linkage takes the mean.", 4
)
MAX_FOR_MEAN = Mistake(
    "Maximum for average", "That is complete linkage. Average linkage takes the mean.", 4
)
UNWEIGHTED = Mistake(
    "Sizes ignored in the average",
    "The old distances were counted equally. Weigh each by its cluster's number of members.",
    4,
)
MEMBERS_FOR_PAIRS = Mistake(
    "Divided by the members", "Divide by the number of distances, which is n_p × n_q.", 4
)
MERGED_FARTHEST = Mistake(
    "Merged the farthest",
    "Whatever the linkage, it is the pair with the smallest value that merges.",
    3,
)
SIZES_IGNORED = Mistake(
    "Sizes ignored", "This goes by the means alone. Ward's method divides by 1/n_p + 1/n_q.", 4
)
GAP_NOT_SQUARED = Mistake("Gap not squared", "ΔW takes the square of the gap between the means.", 4)
SIZES_MULTIPLIED = Mistake(
    "Multiplied for divided", "Divide by 1/n_p + 1/n_q: large clusters cost more to merge.", 4
)
STRICTLY_BELOW = Mistake(
    "Merge at the threshold undone", "A merge exactly at the threshold is kept.", 3
)
ONE_MERGE_TOO_MANY = Mistake(
    "Merge above the threshold kept", "The first merge above the threshold must be undone.", 3
)
LAST_MERGE = Mistake(
    "One merge too high", "At that height the last merge is kept, which leaves one group.", 3
)
LONERS_LEFT_OUT = Mistake(
    "Lone samples left out", "A sample that has not merged yet is a group of its own.", 3
)
NEAREST_ONLY = Mistake(
    "Nearest for majority", "That is the class of the nearest alone. All k neighbours vote.", 5
)
NO_AUGMENTATION = Mistake(
    "No augmentation",
    "Each pattern gets a final 1, so the constant counts in the score and changes with α.",
    6,
)
ZERO_PASSES = Mistake(
    "No correction at a score of 0", "A score of 0 is on neither side, so it is a mistake.", 6
)
WRONG_SIGN = Mistake("Wrong sign", "Add a failed pattern of ω1; subtract one of ω2.", 6)
ALWAYS_CORRECTS = Mistake(
    "Corrected a pattern that passed", "When the score has the right sign, α stays as it is.", 6
)
BASE_E = Mistake("e for 2", "Here the kernel is 2 to the power −d²/spread², not e to a power.", 7)
ROOT_TAKEN = Mistake("Root taken", "This is d. The kernel needs d², so stop before the root.", 7)
NO_MINUS = Mistake("Minus sign lost", "The exponent is negative: a kernel is never above 1.", 7)
NO_SPREAD = Mistake(
    "Spread not squared", "The exponent is (d/spread)², so divide d² by spread².", 7
)
SUM_FOR_MEAN = Mistake(
    "Sum for mean", "A density is the mean of a class's kernels: divide by their number.", 7
)
NO_PRIORS = Mistake("Priors ignored", "Multiply each density by its class's prior first.", 7)
NOT_NORMALISED = Mistake(
    "Not divided by the total", "Divide p × f by the sum of p × f over all the classes.", 7
)
