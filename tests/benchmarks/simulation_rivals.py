"""The rivals' half of the simulation benchmark, run in their own environment: RIVAL GAMES DELAY SEED."""

import json
import random
import sys
import time


def _target(state, player):
    spared = state["player_roles"] if state["phase"].value == "Night-Mafia" else {}
    return random.choice([s for s in state["alive_players"] if s != player and spared.get(s) != "Mafia"])


def textarena(delay):
    import textarena

    def game(seed):
        """With its default wrappers. The player reads the legal seats from the state, not from its prompt."""
        env = textarena.make("SecretMafia-v0")
        env.reset(num_players=8, seed=seed)
        state, replies, done = env.state.game_state, 0, False
        while not done:
            player, _ = env.get_observation()
            if delay:
                time.sleep(delay)
            done, _ = env.step(f"Something does not add up. I am voting [{_target(state, player)}]")
            replies += 1
        env.close()
        return replies

    return game


def prompts(games):
    """Every prompt that TextArena's own agents would send, for its default games and for ones like ours."""
    import textarena
    from textarena.agents.basic_agents import STANDARD_GAME_PROMPT

    talk = "I think we should watch who changed their vote today, because that story does not add up."
    words = talk.split()

    def game(seed, players=8, **options):
        env = textarena.make("SecretMafia-v0", **options)
        env.reset(num_players=players, seed=seed)
        state, sent, speeches, done = env.state.game_state, [], 0, False
        while not done:
            player, observation = env.get_observation()
            sent.append(STANDARD_GAME_PROMPT + observation)
            talking = state["phase"].value == "Day-Discussion"
            speeches += talking
            done, _ = env.step(
                " ".join(random.choices(words, k=80)) if talking else f"[{_target(state, player)}]"
            )
        return {"prompts": sent, "speeches": speeches}

    return {
        "default": [game(seed) for seed in range(20)],
        # Theirs opens with a night, so with nine players eight talk on the first day, as in ours.
        "like_ours": [game(seed, 9, discussion_rounds=2) for seed in range(games)],
    }


def kaggle(delay):
    from kaggle_environments import make

    def game(seed):
        roles = ["Werewolf", "Werewolf", "Seer", "Doctor", *["Villager"] * 4]
        agents = [{"id": f"Player {n}", "role": role, "agent_id": "random"} for n, role in enumerate(roles)]
        steps = make("werewolf", configuration={"agents": agents}).run(["random"] * 8)
        return sum(agent["status"] == "ACTIVE" for step in steps for agent in step)

    return game


if __name__ == "__main__":
    rival, games, delay, seed = sys.argv[1:]
    if rival == "prompts":
        sys.exit(print(json.dumps(prompts(int(games)))))
    play = {"textarena": textarena, "kaggle": kaggle}[rival](float(delay))
    if not float(delay):
        play(0)  # their first game imports the environment
    wall, cpu = time.perf_counter(), time.process_time()
    replies = sum(play(int(seed) + number) for number in range(int(games)))
    print(
        json.dumps({"replies": replies, "wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu})
    )
