"""The known mistakes, each with the lesson that teaches the right way."""

from dataclasses import dataclass, replace
from zlib import crc32

from chemolab.translation import later, say

LESSONS = {
    1: "01_distances",
    2: "02_scaling",
    3: "03_clustering",
    4: "04_linkages",
    5: "05_nearest_neighbours",
    6: "06_learning_machine",
    7: "07_pnn",
    8: "08_validation",
    9: "09_pca",
    10: "10_authenticity",
    11: "11_kmeans",
    12: "12_grading_wines",
    13: "13_gradient_descent",
    14: "14_backpropagation",
    15: "15_networks_at_work",
    16: "16_kohonen_maps",
    17: "17_incremental_clustering",
    18: "18_your_own_data",
    19: "19_preparing_spectra",
    20: "20_calibration",
    21: "21_class_models",
    22: "22_convolution",
    23: "23_finding_peaks",
    24: "24_control",
}


@dataclass(frozen=True, eq=False)
class Mistake:
    english_name: str  # what was done, in the past tense, so that it cannot be read as a rule
    english_advice: str  # what to do instead
    lesson: int
    id: str = ""  # students' devices store it; if none is given, it is made from the words
    is_idea: bool = False  # a wrong choice in a concept question
    is_slip: bool = False  # it is named, but marked like any other wrong number

    def __post_init__(self) -> None:
        words = f"{self.english_name} {self.english_advice}".encode()
        object.__setattr__(self, "id", self.id or f"{crc32(words):08x}")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mistake) and self.id == other.id

    def __hash__(self) -> int:
        return hash(self.id)

    @property
    def name(self) -> str:
        return say(self.english_name)

    @property
    def advice(self) -> str:
        return say(self.english_advice)

    @property
    def remark(self) -> str:
        text = (
            later("{mistake}. {advice}")
            if self.is_idea
            else later("Your mistake: {mistake}. What to do: {advice}")
        )
        return say(text, mistake=self.name, advice=self.advice)

    @property
    def as_slip(self) -> "Mistake":
        """For an answer that takes no work, or a step that stored papers already have."""
        return replace(self, is_slip=True)

    @property
    def link(self) -> str:
        """From a notebook in exercises/."""
        return f"../notebooks/{LESSONS[self.lesson]}.ipynb"


NO_ABSOLUTE = Mistake(
    later("The gaps were added with their signs"),
    later("Make each gap positive before adding, or rises will cancel falls."),
    1,
)
EUCLIDEAN_FOR_MANHATTAN = Mistake(
    later("The gaps were squared, as for a Euclidean distance"),
    later("Use each gap as it is, without its sign: the Manhattan distance squares nothing."),
    1,
)
NO_SQUARES = Mistake(
    later("The gaps were added without being squared"),
    later("Square each gap first, and then add."),
    1,
)
SQUARED_SUM = Mistake(
    later("The gaps were added first and squared afterwards"),
    later("Square each gap, and then add: (a + b)² is not a² + b²."),
    1,
)
NO_ROOT = Mistake(
    later("The square root was left out"),
    later("Take the square root of this, to get the distance itself."),
    1,
)
FARTHEST = Mistake(
    later("The largest distance was taken instead of the smallest"),
    later("Go by the smallest distance: the nearer, the more alike."),
    1,
)
TOO_COARSE = Mistake(
    later("The answer was rounded too far"),
    later("Keep as many decimal places as are asked for. Your working is right."),
    1,
)
MEAN_NOT_DIVIDED = Mistake(
    later("The sum was given instead of the mean"),
    later("Divide the sum by the number of values that you added."),
    2,
)
SIGNS_DROPPED = Mistake(
    later("The minus signs were dropped"),
    later("Keep the minus sign wherever a value is below the mean."),
    2,
)
DEVIATIONS_NOT_SQUARED = Mistake(
    later("The deviations were added without being squared"),
    later("Square each deviation first, and then add."),
    2,
)
NOT_DIVIDED = Mistake(
    later("The sum of squares was not divided by n − 1"),
    later("Divide it by n − 1, and then take the root."),
    2,
)
MEDIAN = Mistake(
    later("The middle value was given instead of the mean"),
    later("Add all the values, and divide by their number."),
    2,
)
REVERSED = Mistake(
    later("The value was subtracted from the mean"),
    later("Subtract the mean from the value, so that a value above the mean comes out positive."),
    2,
)
N_FOR_N_MINUS_1 = Mistake(
    later("The wrong divisor was used, n for n − 1"),
    later("Divide the sum by n − 1, one less than the number of samples."),
    2,
)
VARIANCE = Mistake(
    later("The variance was used instead of the standard deviation"),
    later("Use s, which is the square root of the variance s²."),
    2,
)
BY_LARGEST = Mistake(
    later("The divisor was the largest value"),
    later("Divide by the range, which is the largest value minus the smallest."),
    2,
)
SMALLEST_LEFT_IN = Mistake(
    later("The smallest value was not subtracted"),
    later("Subtract it from each value first, and then divide by the range."),
    2,
)
NOT_CENTRED = Mistake(
    later("The mean was not subtracted"),
    later("Divide each deviation from the mean by s, not the value itself."),
    2,
)
MAX_FOR_MIN = Mistake(
    later("The largest distance was kept instead of the smallest"),
    later("Keep the smallest: single linkage goes by the nearest members."),
    3,
)
MIN_FOR_MAX = Mistake(
    later("The smallest distance was kept instead of the largest"),
    later("Keep the largest: complete linkage goes by the farthest members."),
    4,
)
AVERAGED = Mistake(
    later("The old distances were averaged"),
    later(
        "Keep just one of them: the smallest for single linkage, the largest for complete linkage."
    ),
    3,
)
MIN_FOR_MEAN = Mistake(
    later("The smallest distance was kept instead of the mean"),
    later("Take the mean of the old distances, weighting each by its cluster's number of members."),
    4,
)
MAX_FOR_MEAN = Mistake(
    later("The largest distance was kept instead of the mean"),
    later("Take the mean of the old distances, weighting each by its cluster's number of members."),
    4,
)
UNWEIGHTED = Mistake(
    later("The clusters' sizes were left out of the average"),
    later(
        "Multiply each old distance by its cluster's number of members. Add, and divide by the "
        "total of those numbers."
    ),
    4,
)
OTHER_LINKAGE = Mistake(
    later("The rule of another linkage was used"),
    later("Work out each new entry by the rule that the question gives."),
    4,
)
SIZES_LEFT_OUT = Mistake(
    later("The merging clusters were taken to be of one size"),
    later("Put each cluster's own number of members into the formula."),
    4,
)
MEMBERS_FOR_PAIRS = Mistake(
    later("The sum was divided by the number of samples"),
    later(
        "Divide by the number of distances, which is the size of one cluster times that of the "
        "other."
    ),
    4,
)
MERGED_FARTHEST = Mistake(
    later("The pair with the largest value was merged"),
    later("Merge the pair with the smallest value, whatever the linkage."),
    3,
)
SIZES_IGNORED = Mistake(
    later("The clusters' sizes were left out"),
    later(
        "Go by ΔW: the squared gap between the means, divided by (1/n₁ + 1/n₂) for clusters of n₁"
        " and n₂ members."
    ),
    4,
)
GAP_NOT_SQUARED = Mistake(
    later("The gap between the means was not squared"),
    later("Square the gap before you divide."),
    4,
)
SIZES_MULTIPLIED = Mistake(
    later("The squared gap was multiplied instead of divided"),
    later("Divide it by (1/n₁ + 1/n₂), so that large clusters cost more to merge."),
    4,
)
STRICTLY_BELOW = Mistake(
    later("The merge exactly at the threshold was undone"),
    later("Keep every merge whose height is at or below the threshold."),
    3,
)
ONE_MERGE_TOO_MANY = Mistake(
    later("A merge above the threshold was kept"),
    later("Undo every merge whose height is above the threshold."),
    3,
)
LAST_MERGE = Mistake(
    later("The height of the last merge was given"),
    later("Go one merge lower: keeping the last merge leaves only one group."),
    3,
)
MERGE_TOO_LOW = Mistake(
    later("The height given was one merge too low"),
    later("Go one merge higher: at this height there are still three groups."),
    3,
)
LONERS_LEFT_OUT = Mistake(
    later("The lone samples were left out"),
    later("Write each sample that has not merged yet as a group of its own."),
    3,
)
NEAREST_ONLY = Mistake(
    later("Only the nearest neighbour was counted"),
    later("Give each of the k neighbours one vote, and take the class with most votes."),
    5,
)
NO_AUGMENTATION = Mistake(
    later("The pattern's final 1 was left out"),
    later("Write the pattern as (x1, x2, 1), both for the score and for correcting α."),
    6,
)
ZERO_PASSES = Mistake(
    later("α was left unchanged at a score of 0"),
    later("Correct α: a score of 0 is on neither side, so the pattern has failed."),
    6,
)
NOT_CORRECTED = Mistake(
    later("α was left unchanged after a failed pattern"),
    later(
        "Correct α whenever the score has the wrong sign: α + Y for a pattern of ω1, and α − Y "
        "for one of ω2."
    ),
    6,
)
FIRST_ALPHA = Mistake(
    later("The score was worked with the starting α"),
    later("Use the latest α, from the step just before."),
    6,
)
WRONG_SIGN = Mistake(
    later("α was corrected in the wrong direction"),
    later("Add a failed pattern of ω1 to α, and subtract a failed pattern of ω2."),
    6,
)
ALWAYS_CORRECTS = Mistake(
    later("α was changed although the pattern passed"),
    later("Leave α as it is when the score is above 0 for ω1, or below 0 for ω2."),
    6,
)
BASE_E = Mistake(
    later("The base e was used instead of 2"),
    later("Raise 2 to the power −d²/spread²: that is the kernel in this course."),
    7,
)
ROOT_TAKEN = Mistake(
    later("The distance d was given instead of d²"),
    later("Stop at the sum of the squared gaps, and take no root."),
    7,
)
NO_MINUS = Mistake(
    later("The minus sign in the exponent was lost"),
    later("Raise 2 to the power −d²/spread². As a check, K is never above 1."),
    7,
)
NO_SPREAD = Mistake(
    later("The spread was not squared"),
    later("Divide d² by spread², since the exponent is −(d/spread)²."),
    7,
)
SUM_FOR_MEAN = Mistake(
    later("The kernels were added but not averaged"),
    later("Divide each class's sum by its number of samples."),
    7,
)
NO_PRIORS = Mistake(
    later("The priors were left out"), later("Multiply each density by its class's prior first."), 7
)
NOT_NORMALISED = Mistake(
    later("The division by the total was left out"),
    later("Divide prior × density by the sum of prior × density over all the classes."),
    7,
)
SUMS_NOT_DIVIDED = Mistake(
    later("The division by n − 1 was left out"),
    later("Divide each sum by n − 1, one less than the number of samples."),
    9,
)
SCORES_NOT_CENTRED = Mistake(
    later("The mean was not subtracted before scoring"),
    later("Subtract each variable's mean first, and then multiply by the loadings."),
    9,
)
LOADINGS_SWAPPED = Mistake(
    later("The two loadings were swapped"),
    later("Multiply the first variable by the first loading, and the second by the second."),
    9,
)
WIDTH_FOR_VARIANCE = Mistake(
    later("The scores' standard deviation was given instead of their variance"),
    later("Take no root: an eigenvalue is a variance."),
    9,
)
COVARIANCE_IN_TOTAL = Mistake(
    later("The covariance was counted in the total"),
    later("Add only the variances to get the total."),
    9,
)
SPREAD_IGNORED = Mistake(
    later("The division by the spread was left out"),
    later(
        "Divide a gap by the standard deviation, or a squared gap by the variance. For a "
        "component, the variance is λ."
    ),
    10,
)
WRONG_POWER = Mistake(
    later("The variance and the standard deviation were mixed up"),
    later(
        "Divide a gap by the standard deviation, or a squared gap by the variance. For a "
        "component, the variance is λ."
    ),
    10,
)
ONE_MEAN_ONLY = Mistake(
    later("The divisor was n − 1 instead of n − g"),
    later(
        "Divide by n − g, the number of samples minus the number of classes: each class uses up "
        "one mean."
    ),
    10,
)
NOT_POOLED = Mistake(
    later("The sum of squares was not divided by n − g"),
    later("Divide it by the number of samples minus the number of classes."),
    10,
)
POOLED_ROOT = Mistake(
    later("The standard deviation was given instead of the variance"),
    later("Take no root yet: this step asks for s²."),
    10,
)
OVERALL_SPREAD = Mistake(
    later("The deviations were taken from the mean of all the samples"),
    later("Measure each sample from its own class's mean."),
    10,
)
HALF_WAY = Mistake(
    later("The centre was moved only half-way"),
    later("Move it all the way to the mean of its samples."),
    11,
)
START_LEFT_OUT = Mistake(
    later("The sample that the centre started on was left out"),
    later("Count that sample in the mean too: it is a member like the others."),
    11,
)
PAIRS_TWICE = Mistake(
    later("Each pair was counted twice"),
    later("Count n(n − 1)/2 pairs: A with B is the same pair as B with A."),
    11,
)
PAIRS_WITH_SELF = Mistake(
    later("Each sample was also paired with itself"),
    later("Count n(n − 1)/2 pairs, not n(n + 1)/2."),
    11,
)
CHANCE_NOT_DIVIDED = Mistake(
    later("The product was not divided by the number of all pairs"),
    later("Multiply the pairs in one class by those in one group, and divide by the pairs in all."),
    11,
)
CHANCE_IGNORED = Mistake(
    later("The pairs expected by chance were not subtracted"),
    later("Subtract them from both the top and the bottom of the fraction."),
    11,
)
VARIANCE_FOR_SUM = Mistake(
    later("A variance was given instead of a sum of squares"),
    later("Add the squared deviations, and do not divide."),
    12,
)
BETWEEN_FOR_WITHIN = Mistake(
    later("The part between the classes, T − W, was used instead of W"),
    later("Use W, the sum of the squared deviations from each class's own mean."),
    12,
)
LAMBDA_INVERTED = Mistake(
    later("T was divided by W"), later("Divide W by T. As a check, Λ is never above 1."), 12
)
LARGEST_LAMBDA = Mistake(
    later("The larger Λ was chosen"),
    later("Choose the smaller Λ: it leaves less spread within the classes."),
    12,
)
ERROR_REVERSED = Mistake(
    later("The error was taken as y − ŷ"),
    later("Take the line's value minus the measured one, ŷ − y."),
    13,
)
SUM_OF_GRADIENTS = Mistake(
    later("The samples' terms were added but not averaged"),
    later("Divide by the number of samples, since the loss is a mean."),
    13,
)
FIRST_GRADIENT = Mistake(
    later("The first gradient was used again"),
    later("Work out the errors afresh, with the weights from the last update."),
    13,
)
UPHILL = Mistake(
    later("The step was added instead of subtracted"),
    later("Subtract η times the gradient, because the gradient points uphill."),
    13,
)
WHOLE_GRADIENT = Mistake(
    later("The rate η was left out"),
    later("Multiply the gradient by η before you subtract it."),
    13,
)
NO_MOMENTUM = Mistake(
    later("The momentum term was left out"),
    later("Add β times the last change of the weights as well."),
    13,
)
ALL_MOMENTUM = Mistake(
    later("The factor β was left out"),
    later("Multiply the last change of the weights by β before you add it."),
    13,
)
NOT_SQUASHED = Mistake(
    later("The logistic function was left out"),
    later("Put this net input through 1 / (1 + exp(−net))."),
    14,
)
OUTPUT_NOT_SQUASHED = Mistake(
    later("The logistic function was left out at the output unit"),
    later("Put this net input through 1 / (1 + exp(−net)), as for the hidden units."),
    14,
)
LOGISTIC_SIGN = Mistake(
    later("The minus sign in exp(−net) was lost"),
    later("Use 1 / (1 + exp(−net)). As a check, a positive net gives more than 0.5."),
    14,
)
NO_SLOPE = Mistake(
    later("The logistic function's slope was left out"),
    later("Multiply by the slope too, which is the unit's own output × (1 − output)."),
    14,
)
TARGET_FIRST = Mistake(
    later("The error was taken as t − o"),
    later("Start δ from o − t, and later subtract the change. Some books reverse both signs."),
    14,
)
WHOLE_DELTA = Mistake(
    later("The rate η was left out"),
    later("Multiply by η too: subtract η × δ × the value that the weight carries."),
    14,
)
UPDATED_WEIGHTS = Mistake(
    later("The error was sent back through the new weights"),
    later("Use the output unit's old weights: they are the ones that made the error."),
    14,
)
WINNER_ONLY = Mistake(
    later("Only the winner was moved"),
    later("Work out η × h for every unit: the winner's neighbours on the map move too, by less."),
    16,
)
DISTANCE_IN_DATA = Mistake(
    later("The distance between the weights was used for g"),
    later("Count g in steps on the map: 0 for the winner, 1 for a unit next to it, and so on."),
    16,
)
MOVED_AWAY = Mistake(
    later("The unit was moved away from the sample"),
    later("Add the fraction of x − w to w, so that the unit moves toward the sample."),
    16,
)
NO_RATE = Mistake(
    later("The rate η was left out"),
    later("Multiply h by η: a unit moves the fraction η × h of the way."),
    16,
)
INTERLEAVED = Mistake(
    later("Each value was followed by its own complement"),
    later("Write all the values first, and then all their complements."),
    17,
)
LARGER_FOR_SMALLER = Mistake(
    later("The larger value was kept in each place"),
    later("Keep the smaller value in each place: that is what ∧ means."),
    17,
)
PRODUCT_FOR_SMALLER = Mistake(
    later("The values were multiplied"),
    later("Keep the smaller value in each place: that is what ∧ means."),
    17,
)
MATCH_NOT_DIVIDED = Mistake(
    later("The sum of I ∧ w was not divided"),
    later("Divide it by the sum of I, which is the number of variables."),
    17,
)
CHOICE_FOR_MATCH = Mistake(
    later("The sum of I ∧ w was divided by the sum of w"),
    later("Divide by the sum of I. Dividing by that of w gives the choice value, not the match."),
    17,
)
WEIGHTS_UNSIGNED = Mistake(
    later("The outer weights were taken as positive"),
    later("Keep their minus signs: they are what saves the height of a peak."),
    19,
)
NO_WEIGHTS = Mistake(
    later("The readings were added without their weights"),
    later("Multiply each reading by the weight of its place first."),
    19,
)
BY_WINDOW = Mistake(
    later("The sum was divided by the number of points"),
    later("Divide by the number that goes with these weights, which is not 5."),
    19,
)
WINDOW_REVERSED = Mistake(
    later("The window was read backwards"),
    later("Put the negative weights on the earlier points."),
    19,
)
SUMS_NOT_CENTRED = Mistake(
    later("The values were multiplied before the means were subtracted"),
    later("Subtract each mean first, and then multiply the deviations."),
    19,
)
SLOPE_INVERTED = Mistake(
    later("The slope was turned upside down"),
    later("Put the sum of the products on top, and the sum of the squares below."),
    19,
)
OFFSET_WITHOUT_SLOPE = Mistake(
    later("The slope was left out of the offset"),
    later("Multiply the mean of r by b before you subtract it."),
    19,
)
DIVIDED_FIRST = Mistake(
    later("The spectrum was divided before the offset was taken away"),
    later("Subtract a first, and then divide by b."),
    19,
)
SLOPE_MULTIPLIED = Mistake(
    later("The spectrum was multiplied by the slope"),
    later("Divide by b: scatter has multiplied by it already."),
    19,
)
ONE_AT_A_TIME = Mistake(
    later("Each coefficient was found as if the other variable were not there"),
    later("Work the two equations together, since x1 and x2 overlap."),
    20,
)
INTERCEPT_ADDED = Mistake(
    later("The terms were added to the mean of y"),
    later("Subtract each coefficient times its variable's mean."),
    20,
)
MEAN_FOR_INTERCEPT = Mistake(
    later("The mean of y was given as the intercept"),
    later("Subtract from it each coefficient times its variable's mean."),
    20,
)
WEIGHTS_ADD_TO_1 = Mistake(
    later("The weights were made to add up to 1"),
    later("Divide by the root of the sum of the squares, not by the sum."),
    20,
)
WEIGHTS_FOR_COEFFICIENTS = Mistake(
    later("The weights were given as the coefficients"),
    later("Multiply each weight by q."),
    20,
)
NEAREST_CHOSEN = Mistake(
    later("The two that are most alike were chosen"),
    later("Start with the two that are farthest apart, so as to span the range."),
    20,
)
FARTHEST_CHOSEN = Mistake(
    later("Each lot was measured to its farthest chosen one"),
    later("Go by each lot's nearest chosen one: that is how well it is covered."),
    20,
)
WHOLE_FOR_RESIDUAL = Mistake(
    later("The whole squared distance was given as Q"),
    later("Subtract t², which is the part that the component explains."),
    21,
)
NO_N = Mistake(
    later("The weights N were left out of the total"),
    later("Multiply each ratio by its own N before you add."),
    21,
)
MEAN_RESPONSE_LEFT_OUT = Mistake(
    later("The mean of y was left out"),
    later("Add each class's mean of y: the coefficients give only the change from it."),
    21,
)
LOWEST_RESPONSE = Mistake(
    later("The class with the lowest response was chosen"),
    later("Take the highest: a response is no distance."),
    21,
)

# Each of these has its constant's name as its id, so never rename one.
globals().update(
    {k: replace(v, id=k.lower()) for k, v in globals().items() if isinstance(v, Mistake)}
)
