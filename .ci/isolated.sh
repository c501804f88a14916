# shellcheck shell=bash
# With loopback alone, no test can reach a robot, or anything else.
isolated() {
    if unshare --net ip link set lo up 2>/dev/null; then
        unshare --net bash -c 'ip link set lo up && exec "$@"' - "$@"
    else
        echo "no network namespace here: DDS is kept on this host by its settings alone" >&2
        "$@"
    fi
}
