"""Bar charts, laid out on the server and drawn as SVG by a template."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import ceil

from ..display.forecast import check_allowed, each_part, percent, stand_ins
from ..forms.draft import AttackDraft
from ..rules.creature import MAX_DEFENSE
from ..rules.dice.distribution import Weights, mean
from ..rules.errors import RulesError
from ..rules.odds import Odds, healing_odds, odds
from ..rules.ruleset import SomeAttack

WIDTH, FLOOR, TALLEST = 320, 96, 80
MOST_BARS = 24
MOST_LABELS = 11


@dataclass(frozen=True)
class Bar:
    name: str
    figure: str
    x: float
    width: float
    height: float
    labelled: bool
    faint: bool

    @property
    def y(self) -> float:
        return round(FLOOR - self.height, 1)

    @property
    def middle(self) -> float:
        return round(self.x + self.width / 2, 1)


@dataclass(frozen=True)
class Chart:
    caption: str
    bars: Sequence[Bar] = ()
    shares: Sequence[tuple[str, str, int]] = ()
    """For a chart of a few named things, which is drawn across: name, figure, and length out of 100."""

    @property
    def in_words(self) -> str:
        return ", ".join(f"{bar.name}: {bar.figure}" for bar in self.bars)


def across(caption: str, values: Mapping[str, tuple[str, float]], full: float = 0) -> Chart:
    most = full or max((value for _, value in values.values()), default=0) or 1
    return Chart(
        caption, shares=[(name, figure, round(100 * value / most)) for name, (figure, value) in values.items()]
    )


def _upright(caption: str, weights: Weights, nothing: str) -> Chart:
    ways, amounts = sum(weights.values()), [amount for amount in weights if amount]
    shares = {nothing: Fraction(weights[0], ways)} if weights.get(0) else {}
    if amounts:
        low = min(amounts)
        step = ceil((max(amounts) - low + 1) / MOST_BARS)
        buckets = [0] * ((max(amounts) - low) // step + 1)
        for amount in amounts:
            buckets[(amount - low) // step] += weights[amount]
        for place, weight in enumerate(buckets):
            first = low + place * step
            shares[str(first) if step == 1 else f"{first}–{first + step - 1}"] = Fraction(weight, ways)
    slot, most = min(WIDTH / (len(shares) + 1.5), 56), max(shares.values())
    every = ceil(len(shares) / (MOST_LABELS if max(map(len, shares)) < 5 else MOST_LABELS // 2))
    bars = [
        Bar(
            name=name,
            figure=f"{percent(share)}%",
            x=round(slot * (place + 0.9), 1),
            width=round(slot * 0.8, 1),
            height=round(max(float(TALLEST * share / most), 1 if share else 0), 1),
            labelled=place % every == 0,
            faint=name == nothing,
        )
        for place, (name, share) in enumerate(shares.items())
    ]
    return Chart(caption, bars)


@dataclass(frozen=True)
class OddsCharts:
    charts: list[Chart]
    remark: str = ""


def odds_charts(form: AttackDraft) -> OddsCharts:
    sight, attack = form.sight, form.attack
    try:
        check_allowed(sight, attack)
        if attack.weapon.gives in ("healing", "temporary"):
            weights = healing_odds(replace(attack, target=sight.as_known(attack.target.key, 0)))
            return OddsCharts([_upright(f"Hit points given · mean {float(mean(weights)):.1f}", weights, "none")])
        if attack.weapon.always_lands and attack.weapon.gives == "nothing" and not attack.weapon.sequence:
            return OddsCharts([], "Nothing is rolled.")
        charts = [chart for part in each_part(sight, attack) for chart in _at_each_end(form, part)]
    except RulesError as reason:
        return OddsCharts([], str(reason))
    if not charts:
        word = form.scene.rules.defense_words[attack.target.role]
        return OddsCharts([], f"The table knows nothing yet of this {word}. Type a guess under More, or roll and see.")
    return OddsCharts(
        charts, "" if sight.knows_sheet(attack.target.key) else "Any resistance that it has is not counted."
    )


def _at_each_end(form: AttackDraft, attack: SomeAttack) -> Iterator[Chart]:
    """Against a defense known only within a range, there is a chart for each end that is known."""
    sight, rules, key = form.sight, form.scene.rules, attack.target.key
    word, ends = rules.defense_words[attack.target.role], stand_ins(sight, attack, form.against)
    if len(ends) > 1:
        ends = [each for each in ends if each.target.sheet.defense not in (0, MAX_DEFENSE)]
    supposed, part = (
        "" if sight.knows_defense(key) else "if ",
        f", by {attack.name}" if form.attack.weapon.sequence else "",
    )
    for each in ends:
        against = f" ({supposed}{word} {each.target.sheet.defense})" if attack.weapon.rolls_to_hit else ""
        found = odds(rules, each)
        first, *others = _charts(found, f"{sight.name(key)}{against}{part}", sight.knows_sheet(key))
        yield from (replace(first, caption=first.caption + _chances(each, found)), *others)


def _chances(attack: SomeAttack, found: Odds) -> str:
    if attack.weapon.always_lands:
        return ""
    if attack.weapon.allows_save:
        return f" · {percent(found.hit)}% to fail the save"
    return f" · {percent(found.hit)}% to hit · {percent(found.critical)}% critical"


def _charts(found: Odds, whom: str, knows_sheet: bool) -> list[Chart]:
    if found.hp_marked and knows_sheet:
        charts = [_upright(f"HP marked on {whom} · mean {float(mean(found.hp_marked)):.1f}", found.hp_marked, "none")]
    else:
        charts = [_upright(f"Damage to {whom} · mean {float(found.mean_damage):.1f}", found.damage, "none")]
    if any(outcome.tone for outcome in found.outcomes):
        ranked = sorted(
            found.outcomes.items(), key=lambda each: (each[0].critical, each[0].lands, each[0].tone), reverse=True
        )
        charts.append(
            across("Outcomes", {each.word: (f"{percent(chance)}%", float(chance)) for each, chance in ranked}, full=1)
        )
    return charts
