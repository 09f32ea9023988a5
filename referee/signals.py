"""Stopping cleanly when asked to."""

import os
import signal
import sys
import threading


def stop_on_signals() -> threading.Event:
    """Set by SIGTERM, by Ctrl-C, and by a closed terminal unless the program was started with nohup."""
    stop, numbers = threading.Event(), [signal.SIGTERM, signal.SIGINT]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        numbers.append(signal.SIGHUP)
    for number in numbers:
        # In a thread, since the code that a signal interrupts may hold the event's own lock.
        signal.signal(number, lambda *_: threading.Thread(target=stop.set).start())
    return stop


def stop_with_input() -> None:
    """Sends this process SIGTERM once its standard input closes, as it does when its parent dies."""

    def watch() -> None:
        while os.read(sys.stdin.fileno(), 1):
            pass
        os.kill(os.getpid(), signal.SIGTERM)

    threading.Thread(target=watch, daemon=True).start()
