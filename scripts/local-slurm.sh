#!/usr/bin/env bash
# Runs a one-node Slurm on loopback for as long as a command takes, and then stops it.
#
#   scripts/local-slurm.sh COMMAND [ARGUMENT...]
#
# Needs root, and Debian's slurmctld, slurmd and slurm-client. It has no authentication,
# so while it runs any local user can run jobs as root: use a machine or container of your own.
# shellcheck disable=SC2317 # the trap calls stop
set -euo pipefail

state=$(mktemp -d)
port=${HAGGLE_SLURM_PORT:-16817}
node=$(hostname -s)
export SLURM_CONF=$state/slurm.conf
mkdir "$state/controller" "$state/node"
cat >"$SLURM_CONF" <<CONF
ClusterName=local
SlurmctldHost=$node(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/node.pid
NodeName=$node NodeAddr=127.0.0.1 CPUs=4 State=UNKNOWN
PartitionName=all Nodes=ALL Default=YES State=UP
CONF

daemons=()
stop() {
	timeout 10 scancel --partition all || true
	for _ in $(seq 40); do
		[ -n "$(timeout 5 squeue --noheader)" ] || break
		sleep 1
	done
	kill "${daemons[@]}" 2>/dev/null || true
	wait
	rm -r "$state"
}
trap stop EXIT
slurmctld -D >"$state/controller.log" 2>&1 &
daemons+=($!)
slurmd -D >"$state/node.log" 2>&1 &
daemons+=($!)

for _ in $(seq 30); do
	if [ "$(timeout 5 sinfo --noheader --format %T 2>/dev/null)" = idle ]; then
		"$@"
		exit
	fi
	sleep 1
done
echo "Slurm did not start:" >&2
tail "$state"/*.log >&2
exit 1
