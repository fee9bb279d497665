# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
"""bundles.py MANIFEST ROOT DIR: writes an OCI bundle for each container of the DaemonSet, as a kubelet would.

The volumes are under /run/node in the guest. The bundle "holder" is that of some job's pod.
"""

import json
import sys
from pathlib import Path

import yaml

manifest, root, folder = sys.argv[1:]
pod = next(it for it in yaml.safe_load_all(Path(manifest).read_text()) if it["kind"] == "DaemonSet")["spec"]["template"]["spec"]


def seccomp(capabilities):
    """The default profile of Debian's container tools."""
    profile = json.loads(Path("/usr/share/containers/seccomp.json").read_text())

    def applies(rule):
        wants, shuns = rule.get("includes", {}), rule.get("excludes", {})
        return "amd64" in wants.get("arches", ["amd64"]) and set(wants.get("caps", [])) <= set(capabilities) and \
            not set(shuns.get("caps", [])) & set(capabilities)

    return {"defaultAction": profile["defaultAction"], "defaultErrnoRet": profile["defaultErrnoRet"],
            "syscalls": [{key: rule[key] for key in ("names", "action", "args", "errnoRet") if rule.get(key)}
                         for rule in profile["syscalls"] if applies(rule)]}


def write(pod, container, uid, root, devices=()):
    context = {**pod["securityContext"], **container["securityContext"]}
    assert context["capabilities"]["drop"] == ["ALL"] and context["seccompProfile"]["type"] == "RuntimeDefault"
    capabilities = [f"CAP_{name}" for name in context["capabilities"].get("add", [])]
    own = ["mount", "ipc", "cgroup"] + ["pid"] * (not pod.get("hostPID")) + ["network", "uts"] * (not pod.get("hostNetwork"))
    mounts = [{"destination": "/proc", "type": "proc", "source": "proc"},
              {"destination": "/dev", "type": "tmpfs", "source": "tmpfs", "options": ["mode=755"]},
              {"destination": "/sys", "type": "sysfs", "source": "sysfs", "options": ["ro"]}]
    mounts += [{"destination": it["mountPath"], "source": f"/run/node/{it['name']}",
                "options": ["rbind", "ro" if it.get("readOnly") else "rw"]} for it in container["volumeMounts"]]
    path = Path(folder, container["name"])
    path.mkdir(parents=True)
    (path / "config.json").write_text(json.dumps({
        "ociVersion": "1.0.0", "root": {"path": root, "readonly": context["readOnlyRootFilesystem"]}, "mounts": mounts,
        "process": {"args": container["command"], "cwd": "/", "env": ["PATH=/usr/local/bin:/usr/bin:/bin"],
                    "user": {"uid": context["runAsUser"], "gid": context["runAsGroup"]},
                    "noNewPrivileges": not context["allowPrivilegeEscalation"],
                    "capabilities": dict.fromkeys(("bounding", "effective", "permitted"), capabilities)},
        "linux": {"namespaces": [{"type": name} for name in own], "seccomp": seccomp(capabilities), "devices": devices,
                  "cgroupsPath": f"/kubepods/pod{uid}/{container['name']}", "maskedPaths": ["/sys/firmware", "/proc/kcore"],
                  "readonlyPaths": ["/proc/sys"],
                  "resources": {"devices": [{"allow": False, "access": "rwm"}] + [
                      {"allow": True, "access": "rw", "type": "c", "major": it["major"], "minor": it["minor"]} for it in devices]}},
    }))


for container in pod["initContainers"] + pod["containers"]:
    if container["name"] == "detector":
        # The detector's own image is not to be had, so the check that it would start stands in for it.
        container["command"] = ["sleep", "infinity"]
    write(pod, container, "11111111-2222-3333-4444-555555555555", root)
write({"securityContext": {**pod["securityContext"], "runAsUser": 1000}},
      {**pod["containers"][1], "name": "holder", "command": ["/run/hold-device", "rxe0"], "volumeMounts": [{"name": "job", "mountPath": "/run"}]},
      "0f1e2d3c-4b5a-6978-8796-a5b4c3d2e1f0", "/run/node/job-root",
      [{"path": "/dev/infiniband/uverbs0", "type": "c", "major": 231, "minor": 192, "fileMode": 0o666}])
