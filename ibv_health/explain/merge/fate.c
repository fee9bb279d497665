// SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
/* What became of the job, and what to do next. */
#include <sys/param.h>

#include "base/parse.h"
#include "explain/merge/fate.h"
#include "model/address.h"

enum {
	/* A process that closes so soon after its traffic stops has ended that traffic. */
	AT_ONCE_MS = 2000,
	/* One that stays so long hangs. */
	HANG_MS = 15 * 1000,
};

static const char after_exit[] =
	"Read the job's output from its first error, or give it to --log. On the node that left first, look for a crash or the OOM killer with journalctl -k.";
static const char after_hang[] =
	"Find the rank that is not in the collective: compare the ranks' stacks, as with py-spy dump or gdb -p, and look for a stopped process, a GPU fault or a stuck file system.";
static const char while_running[] =
	"If it is slow, run ibv_health watch and ibv_health doctor on its nodes, and look at its GPUs and its storage.";
static const char to_test[] =
	"Run ibv_health selftest between each of these and a good node.";
static const char to_get_log[] =
	"Give the job's output to --log, which names the ends that failed. Then run ibv_health selftest between them.";
static const char to_get_records[] =
	"Ask all of the job's nodes, from some minutes before it failed until a minute after; slurm-explain does. Without a recorder, run ibv_health check on them.";

/* When the job's processes on a host left. Each time is 0 if there is none. */
struct departure {
	const struct node_summary *host;
	uint64_t first_ms;
	bool some_stayed;
};

/* Those of a scheduler's job go before a daemon, and a moment's use does not count. */
static struct departure departure_of(const struct node_summary *host,
				     uint64_t stopped_ms)
{
	struct departure all[2] = { { .host = host }, { .host = host } };

	vec_for_each(user, &host->users) {
		struct departure *it = &all[!!user->job];

		if (user->opened_ms + SKEW_MS > stopped_ms &&
		    !user->opened_earlier)
			continue;
		if (!user->closed_ms)
			it->some_stayed = true;
		else if (user->closed_ms + SKEW_MS >= stopped_ms)
			it->first_ms = MIN(it->first_ms ?: UINT64_MAX,
					   user->closed_ms);
	}
	return all[all[1].first_ms || all[1].some_stayed];
}

bool fate_left_before(const struct node_summary *host, uint64_t time_ms)
{
	vec_for_each(port, &host->ports) {
		uint64_t stopped_ms = port->traffic.stopped_ms;
		uint64_t left_ms =
			stopped_ms ? departure_of(host, stopped_ms).first_ms :
				     0;

		if (left_ms && left_ms <= stopped_ms + AT_ONCE_MS &&
		    left_ms + AT_ONCE_MS <= time_ms &&
		    MAX(port->transport.timeouts_ms,
			port->transport.gave_up_ms) +
				    HANG_MS <
			    stopped_ms)
			return true;
	}
	return false;
}

static struct departure first_departure(const struct explanation *explanation,
					uint64_t stopped_ms,
					uint64_t *second_ms)
{
	struct departure first = {};
	bool some_stayed = false;

	*second_ms = UINT64_MAX;
	vec_for_each(summary, explanation->summaries) {
		struct departure it = departure_of(
			summary,
			summary->ports.len &&
					summary->ports.at->traffic.stopped_ms ?
				MIN(summary->ports.at->traffic.stopped_ms,
				    stopped_ms) :
				stopped_ms);

		some_stayed |= it.some_stayed;
		if (!it.first_ms)
			continue;
		*second_ms = MIN(*second_ms,
				 first.host ? MAX(it.first_ms, first.first_ms) :
					      UINT64_MAX);
		if (!first.host || it.first_ms < first.first_ms)
			first = it;
	}
	first.some_stayed = some_stayed;
	return first;
}

const struct node_summary *
fate_find_leaver(const struct explanation *explanation, uint64_t timeouts_ms)
{
	uint64_t second_ms;
	struct departure first =
		first_departure(explanation,
				explanation->stopped_ms ?: timeouts_ms,
				&second_ms);

	return first.host &&
			       fate_left_before(first.host,
						timeouts_ms + AT_ONCE_MS) &&
			       first.first_ms + AT_ONCE_MS <= second_ms ?
		       first.host :
		       NULL;
}

static void PRINTF(4, 5)
	decide(struct explanation *explanation, enum job_outcome outcome,
	       const char *next_step, const char *fmt, ...)
{
	va_list ap;

	va_start(ap, fmt);
	explanation->fate =
		(struct fate){ outcome, xvasprintf(fmt, ap), next_step, NULL };
	va_end(ap);
}

/* The launcher's word on which process it lost. It may be the name of its own host. */
static const char *killed_host(const struct explanation *explanation)
{
	const struct log_error *killed =
		explanation->log ?
			job_log_find(explanation->log, MEANS_KILLED) :
			NULL;

	if (!killed || !*killed->local.host)
		return NULL;
	vec_for_each(summary, explanation->summaries)
		if (host_names_match(summary->host, killed->local.host))
			return summary->host;
	return explanation->with_data ? NULL : killed->local.host;
}

static bool decide_by_log(struct explanation *explanation)
{
	if (!explanation->log)
		return false;
	vec_for_each(it, &explanation->log->errors) {
		const struct log_error *error = *it;
		const struct meaning_info *info = &log_meanings[error->meaning];

		/* What follows the network's error may be its effect. */
		if (info->blame == BLAMES_NETWORK)
			break;
		if (error->meaning == MEANS_WATCHDOG) {
			decide(explanation, OUTCOME_HUNG, after_hang,
			       "the job hung; the log says that %s",
			       info->words);
		} else if (info->blame == BLAMES_SOFTWARE) {
			decide(explanation, OUTCOME_EXITED, after_exit,
			       "the job failed, and not by the network; the log says that %s",
			       info->words);
			explanation->fate.first_to_exit =
				killed_host(explanation);
		} else {
			continue;
		}
		return true;
	}
	return false;
}

/* Returns false if the records do not tell. */
static bool decide_by_processes(struct explanation *explanation,
				const struct job_timeline *job)
{
	bool stopped = job->stopped_ms && !job->resumed_ms;
	uint64_t end_ms = stopped ? job->stopped_ms : job->last_ms, second_ms;
	struct departure first =
		first_departure(explanation, end_ms, &second_ms);
	uint64_t stayed_ms =
		minus_capped(first.first_ms ?: job->last_ms, end_ms);
	const char *killed = killed_host(explanation);

	if (stopped && (first.host || first.some_stayed) &&
	    stayed_ms >= MAX(HANG_MS, 2 * job->pause_ms)) {
		decide(explanation, OUTCOME_HUNG, after_hang,
		       "the job hung. Its traffic stopped with no error, and its processes stayed for %s%s",
		       format_duration(stayed_ms),
		       first.host ? "" : " and more");
	} else if (first.host && explanation->had_traffic &&
		   (stopped || !first.some_stayed)) {
		decide(explanation, OUTCOME_EXITED, after_exit,
		       "the job's processes left with no error of the network, first on %s%s",
		       killed ?: first.host->host,
		       killed ? ", where one was killed" :
		       second_ms <= first.first_ms + SKEW_MS ?
				", though the next came too soon to be sure" :
				"");
		explanation->fate.first_to_exit = killed ?: first.host->host;
	} else if (explanation->had_traffic && !stopped) {
		decide(explanation, OUTCOME_RUNNING, while_running,
		       "the job's traffic still ran at the end%s",
		       job->resumed_ms ?
			       format_path(", after it had stood still for %s",
					   format_duration(minus_capped(
						   job->resumed_ms,
						   job->stopped_ms))) :
			       "");
	} else {
		return false;
	}
	return true;
}

static void decide_nothing(struct explanation *explanation,
			   const struct job_timeline *job)
{
	if (!explanation->with_data && explanation->log)
		decide(explanation, OUTCOME_UNCLEAR, to_get_records,
		       explanation->log->errors.len ?
			       "no error in the log points at a port" :
			       "the log has no error that is known here, which does not clear the network");
	else if (!explanation->with_data)
		decide(explanation, OUTCOME_UNCLEAR, to_get_records,
		       "there is no record of that time");
	else if (job->stopped_ms)
		decide(explanation, OUTCOME_UNCLEAR,
		       explanation->log ? after_hang : to_get_log,
		       "the traffic stopped with no error, and the records do not show whether the job left or hung");
	else
		decide(explanation, OUTCOME_UNCLEAR, to_get_records,
		       "no traffic is on record");
}

void fate_decide(struct explanation *explanation,
		 const struct job_timeline *job,
		 const struct node_summary *leaver, bool timed_out)
{
	const struct suspect *first =
		explanation->suspects.len ? explanation->suspects.at : NULL;

	if (first && !suspect_is_weak(first)) {
		decide(explanation, OUTCOME_NETWORK, NULL,
		       "a fault of the network or of a node struck the job");
	} else if ((leaver || timed_out) && decide_by_log(explanation)) {
		if (leaver && explanation->fate.outcome == OUTCOME_EXITED)
			explanation->fate.first_to_exit = leaver->host;
	} else if (leaver) {
		decide(explanation, OUTCOME_EXITED, after_exit,
		       "a process left on %s, and only then did its peers time out",
		       leaver->host);
		explanation->fate.first_to_exit = leaver->host;
	} else if (timed_out) {
		decide(explanation, OUTCOME_UNCLEAR,
		       first		? to_test :
		       explanation->log ? to_get_records :
					  to_get_log,
		       first ? "connections failed, and the evidence does not settle whose fault that is" :
			       "ports saw timeouts or loss, and none shows a fault of its own");
	} else if (!decide_by_processes(explanation, job) &&
		   !decide_by_log(explanation)) {
		decide_nothing(explanation, job);
	}
}
