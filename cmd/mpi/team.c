#include "cmd/mpi/team.h"

#include "cmd/cli/message.h"

#include <mpi.h>
#include <time.h>

enum {
    LARGEST_MESSAGE = 1 << 30,
    NAP_NS = 200 * 1000,
};

struct trc_team trc_team;

void trc_team_join(void)
{
    int provided, rank, size, on_this_host;
    MPI_Comm host;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &host);
    MPI_Comm_size(host, &on_this_host);
    MPI_Comm_free(&host);
    trc_team = (struct trc_team){(unsigned)rank, (unsigned)size, (unsigned)on_this_host};
}

void trc_team_leave(void)
{
    MPI_Finalize();
}

/* MPI's own waits spin, on cores that the ranks still at work may need. */
static void wait_for_all(void)
{
    MPI_Request request;
    MPI_Ibarrier(MPI_COMM_WORLD, &request);
    for (int is_done = 0; MPI_Test(&request, &is_done, MPI_STATUS_IGNORE), !is_done;)
        nanosleep(&(struct timespec){0, NAP_NS}, NULL);
}

bool trc_team_agree(bool is_well, struct trc_error *error)
{
    int own = (int)(is_well ? trc_team.size : trc_team.rank), lowest;
    wait_for_all();
    MPI_Allreduce(&own, &lowest, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (lowest == (int)trc_team.size)
        return true;
    MPI_Bcast(error, sizeof *error, MPI_BYTE, lowest, MPI_COMM_WORLD);
    return false;
}

bool trc_team_has_one_value(uint64_t value)
{
    uint64_t own[] = {value, ~value}, common[2];
    MPI_Allreduce(own, common, 2, MPI_UINT64_T, MPI_BAND, MPI_COMM_WORLD);
    return (common[0] | common[1]) == UINT64_MAX;
}

/* A message cannot be turned down once it is on its way. */
static void make_room(struct trc_buffer *bytes, uint64_t size)
{
    if (trc_array_reserve(bytes, size + 1) && bytes->items) {
        bytes->count = size;
        return;
    }
    trc_print_message("rank %u is out of memory", trc_team.rank);
    MPI_Abort(MPI_COMM_WORLD, 1);
    abort(); /* MPI promises only a best attempt */
}

static int piece_at(const struct trc_buffer *bytes, size_t offset)
{
    return (int)TRC_MIN(bytes->count - offset, LARGEST_MESSAGE);
}

void trc_team_broadcast(struct trc_buffer *bytes)
{
    uint64_t size = bytes->count;
    wait_for_all();
    MPI_Bcast(&size, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
    make_room(bytes, size);
    for (size_t offset = 0; offset < size; offset += LARGEST_MESSAGE)
        MPI_Bcast(bytes->items + offset, piece_at(bytes, offset), MPI_BYTE, 0, MPI_COMM_WORLD);
}

static void send_to(unsigned rank, const struct trc_buffer *bytes)
{
    uint64_t size = bytes->count;
    MPI_Send(&size, 1, MPI_UINT64_T, (int)rank, 0, MPI_COMM_WORLD);
    for (size_t offset = 0; offset < size; offset += LARGEST_MESSAGE)
        MPI_Send(bytes->items + offset, piece_at(bytes, offset), MPI_BYTE, (int)rank, 0,
                 MPI_COMM_WORLD);
}

static void receive_from(unsigned rank, struct trc_buffer *bytes)
{
    uint64_t size;
    MPI_Recv(&size, 1, MPI_UINT64_T, (int)rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    make_room(bytes, size);
    for (size_t offset = 0; offset < size; offset += LARGEST_MESSAGE)
        MPI_Recv(bytes->items + offset, piece_at(bytes, offset), MPI_BYTE, (int)rank, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

/* No bytes stand for a sender that has failed, and that will say so itself. */
static bool add(const struct trc_cargo *cargo, const struct trc_buffer *bytes)
{
    struct trc_cursor cursor = trc_cursor_of(bytes->items, bytes->count);
    return !bytes->count || cargo->add(cargo->context, &cursor);
}

static bool pack(const struct trc_cargo *cargo, bool is_well, struct trc_buffer *bytes)
{
    bytes->count = 0;
    if (is_well)
        cargo->pack(cargo->context, bytes);
    if (bytes->failed)
        bytes->count = 0;
    return is_well && !bytes->failed;
}

bool trc_team_reduce(const struct trc_cargo *cargo, struct trc_error *error)
{
    TRC_AUTO(trc_buffer_free) struct trc_buffer bytes = {};
    bool is_well = true;
    unsigned step = 1;
    for (; step < trc_team.size && !(trc_team.rank & step); step *= 2)
        if (trc_team.rank + step < trc_team.size) {
            receive_from(trc_team.rank + step, &bytes);
            is_well = is_well && add(cargo, &bytes);
        }
    if (trc_team.rank) {
        is_well = pack(cargo, is_well, &bytes);
        send_to(trc_team.rank - step, &bytes);
    }
    return trc_team_agree(is_well || trc_out_of_memory(error), error);
}

bool trc_team_spread(const struct trc_cargo *cargo, struct trc_error *error)
{
    TRC_AUTO(trc_buffer_free) struct trc_buffer bytes = {};
    bool is_well = trc_team.rank || pack(cargo, true, &bytes);
    trc_team_broadcast(&bytes);
    is_well = is_well && (!trc_team.rank || add(cargo, &bytes));
    return trc_team_agree(is_well || trc_out_of_memory(error), error);
}
