"""The baseline: each job done with libtmux. Usage: libtmux_jobs.py SOCKET JOB [ARGUMENT]"""
import sys
import time

import libtmux

server = libtmux.Server(socket_path=sys.argv[1])
job, argument = sys.argv[2], sys.argv[-1]


def labelled(label):
    rows = server.cmd("list-panes", "-a", "-F", "#{@name} #{pane_id}").stdout
    pane_id = dict(row.rsplit(" ", 1) for row in rows)[label]
    return server.panes.get(pane_id=pane_id)


if job == "read":
    print("\n".join(labelled(argument).capture_pane()))
elif job == "type":
    labelled(argument).send_keys("x", enter=False, literal=True, suppress_history=False)
elif job == "keys":
    labelled(argument).enter()
elif job == "list":
    for pane in server.panes:
        print(pane.pane_id, pane.pane_current_command, pane.pane_current_path)
elif job == "status":
    for pane in server.panes:
        print(pane.pane_id, pane.capture_pane()[-1:])
elif job == "reads":
    panes = server.panes
    for _ in range(int(argument)):
        for pane in panes:
            pane.capture_pane()
elif job == "broadcast":
    for pane in server.panes:
        pane.send_keys("hello", literal=True, suppress_history=False)
elif job == "wait":
    pane = labelled(argument)
    while "now" not in pane.capture_pane():
        time.sleep(0.05)  # as libtmux's own retry_until does
