#include "agent/attach/pods.h"

#include <fnmatch.h>
#include <limits.h>

#include "agent/attach/procfs.h"
#include "base/macros.h"

#define HEX_DIGITS "0123456789abcdef"
#define CONTAINER_ID_LEN 64
#define UID_LEN 36
#define STATIC_UID_LEN 32 /* a static pod has a hash instead */

/* The characters from which Kubernetes generates names. */
#define GENERATED "bcdfghjklmnpqrstvwxz2456789"

#define SET(field, text) snprintf(field, sizeof(field), "%.*s", (int)(text).len, (text).data)

static bool consists_of(struct tl_str text, const char *characters)
{
    for (size_t i = 0; i < text.len; i++) {
        if (!text.data[i] || !strchr(characters, text.data[i]))
            return false;
    }
    return text.len > 0;
}

/* Removes and returns what follows the last separator, or everything. Drops the separator. */
static struct tl_str split_last(struct tl_str *text, char separator)
{
    const char *found = text->len ? memrchr(text->data, separator, text->len) : NULL;
    struct tl_str last = *text;

    text->len = found ? (size_t)(found - text->data) : 0;
    tl_str_take(&last, found ? text->len + 1 : 0);
    return last;
}

/* "podUID", or "kubepods-burstable-podUID.slice" with underscores for the uid's dashes. */
static bool parse_pod(struct tl_str name, struct tl_identity_event *identity)
{
    struct tl_str stem = tl_str_split(&name, '.');
    struct tl_str uid = tl_str_is(name, "slice") ? split_last(&stem, '-') : stem;

    if (!tl_str_starts_with(uid, TL_STR("pod")))
        return false;
    tl_str_skip(&uid, TL_STR("pod"));
    if ((uid.len != UID_LEN && uid.len != STATIC_UID_LEN) || !consists_of(uid, HEX_DIGITS "-_"))
        return false;
    SET(identity->pod_uid, uid);
    for (char *c = identity->pod_uid; (c = strchr(c, '_'));)
        *c = '-';
    return true;
}

/* "ID" or "RUNTIME-ID", perhaps with ".scope". A container's monitor is no part of it. */
static void parse_container(struct tl_str name, struct tl_identity_event *identity)
{
    struct tl_str runtime = tl_str_split(&name, '.');
    struct tl_str id = split_last(&runtime, '-');

    if (id.len == CONTAINER_ID_LEN && consists_of(id, HEX_DIGITS) &&
        !tl_str_contains(runtime, TL_STR("conmon")))
        SET(identity->container_id, id);
}

/* The outermost pod counts, since a container may make cgroups of any name below its own. */
static void parse_path(struct tl_str path, struct tl_identity_event *identity)
{
    identity->container_id[0] = '\0';
    while (path.len > 0) {
        for (struct tl_str folder = tl_str_split(&path, '/'); folder.len > 0;) {
            struct tl_str name = tl_str_split(&folder, ':');

            if (!identity->pod_uid[0] && parse_pod(name, identity))
                identity->container_id[0] = '\0'; /* that was a node which is itself a container */
            else if (!identity->container_id[0])
                parse_container(name, identity);
        }
    }
}

static int rank(const struct tl_identity_event *identity)
{
    return 2 * (identity->pod_uid[0] != '\0') + (identity->container_id[0] != '\0');
}

bool tl_pods_parse_cgroups(struct tl_str cgroups, struct tl_identity_event *identity)
{
    *identity = (struct tl_identity_event){0};
    while (cgroups.len > 0) {
        struct tl_str line = tl_str_split(&cgroups, '\n');
        struct tl_identity_event found = {0};

        tl_str_split(&line, ':');
        tl_str_split(&line, ':');
        parse_path(line, &found);
        if (rank(&found) > rank(identity))
            *identity = found;
    }
    return rank(identity) > 0;
}

/* Removes a last "-PART", if it is of this form. */
static bool drop_part(struct tl_str *name, const char *characters, size_t least, size_t most)
{
    struct tl_str rest = *name;
    struct tl_str part = split_last(&rest, '-');
    bool fits =
        rest.len > 0 && part.len >= least && part.len <= most && consists_of(part, characters);

    if (fits)
        *name = rest;
    return fits;
}

struct tl_str tl_pods_workload(struct tl_str pod)
{
    if (!drop_part(&pod, GENERATED, 5, 5))
        drop_part(&pod, "0123456789", 1, 4);
    else if (!drop_part(&pod, GENERATED, 8, 10))
        drop_part(&pod, "0123456789", 8, 10); /* a CronJob's minute */
    return pod;
}

/* "NAMESPACE_POD_UID" */
static void consider_pod(struct tl_str name, struct tl_identity_event *identity)
{
    struct tl_str namespace = tl_str_split(&name, '_');
    struct tl_str pod = tl_str_split(&name, '_');
    struct tl_str service = tl_pods_workload(pod);

    if (tl_str_is(name, identity->pod_uid)) {
        SET(identity->k8s_namespace, namespace);
        SET(identity->pod, pod);
        SET(identity->service, service);
    }
}

/* "POD_NAMESPACE_CONTAINER-ID.log" */
static void consider_container(struct tl_str name, struct tl_identity_event *identity)
{
    struct tl_str container = split_last(&name, '_');
    struct tl_str id = split_last(&container, '-');

    if (tl_str_is(tl_str_split(&id, '.'), identity->container_id))
        SET(identity->container, container);
}

static void each_name(const char *logs, const char *folder_name,
                      void (*consider)(struct tl_str name, struct tl_identity_event *identity),
                      struct tl_identity_event *identity)
{
    char path[PATH_MAX];

    snprintf(path, sizeof path, "%s/%s", logs, folder_name);

    DIR *folder TL_CLEANUP(tl_close_folder) = opendir(path);

    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        consider(tl_str_of(entry->d_name), identity);
}

void tl_pods_find_names(const char *logs, struct tl_identity_event *identity)
{
    if (identity->pod_uid[0] && !identity->pod[0])
        each_name(logs, "pods", consider_pod, identity);
    if (identity->pod[0] && identity->container_id[0] && !identity->container[0])
        each_name(logs, "containers", consider_container, identity);
}

bool tl_pods_match(const char *pattern, const struct tl_identity_event *identity)
{
    char name[sizeof identity->k8s_namespace + sizeof identity->pod];

    snprintf(name, sizeof name, "%s/%s", identity->k8s_namespace, identity->pod);
    return identity->pod[0] && fnmatch(pattern, name, FNM_PATHNAME) == 0;
}
