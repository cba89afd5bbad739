"""Shop episodes scored each second, on one core: `python -m benchmarks.reward`."""

import time

import earned
from earned.shop import tasks
from tests.episodes import plays

if __name__ == "__main__":
    episodes = []
    for play in plays(tasks(1500)):
        # No two replies are the same, so that no cache can stand in for the work.
        (order,) = play.expect["calls"][0]["with"].values()
        opening = f"Thanks for your patience with order {order}."
        episodes += [
            play.episode("order_get", play.write, f"{opening} {play.done}"),
            play.episode("order_get", play.write, f"{opening} {play.failed}", failing=True),
            play.episode("order_get", f"{opening} {play.promised}"),
            play.episode("order_get", f"{opening} {play.done} Is there anything else?"),
        ]
    scorer = earned.Scorer()
    scorer(**episodes[0])
    start = time.process_time()
    rewards = [scorer(**episode).reward for episode in episodes]
    print(
        f"{len(rewards) / (time.process_time() - start):,.0f} episodes a second; mean "
        f"reward {sum(rewards) / len(rewards):.2f}"
    )
