// Particles that fall, bounce and orbit. Each step makes many small vectors, and keeps two.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { PARTICLES = 500, STEPS = 24000 };
static const double TICK = 0.01;

typedef struct { double x, y, z; } Vec;

static Vec plus(Vec a, Vec b) { return (Vec){a.x + b.x, a.y + b.y, a.z + b.z}; }
static Vec minus(Vec a, Vec b) { return (Vec){a.x - b.x, a.y - b.y, a.z - b.z}; }
static Vec times(Vec a, double k) { return (Vec){a.x * k, a.y * k, a.z * k}; }
static double dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static Vec cross(Vec a, Vec b) {
    return (Vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

typedef struct { Vec position, velocity; int64_t bounces; } Particle;

static int64_t seed = 20240229;

static double random_unit(void) {
    seed = seed * 48271 % 2147483647;
    return (double)(seed % 2001) / 1000.0 - 1.0;
}

static Vec random_vec(void) {
    double x = random_unit();
    double y = random_unit();
    return (Vec){x, y, random_unit()};
}

static void advance(Particle *particle, Vec centre) {
    Vec offset = minus(centre, particle->position);
    Vec pull = times(offset, 1.0 / (dot(offset, offset) + 0.5));
    Vec swirl = cross(particle->velocity, (Vec){0.0, 0.3, 0.1});
    Vec force = plus(plus(pull, swirl), (Vec){0.0, -1.0, 0.0});
    Vec velocity = plus(particle->velocity, times(force, TICK));
    Vec position = plus(particle->position, times(velocity, TICK));
    Vec floor = {0.0, 0.8, 0.6};
    if (dot(position, floor) < -1.0 && dot(velocity, floor) < 0.0) {
        particle->velocity = minus(velocity, times(floor, 2.0 * dot(velocity, floor)));
        particle->bounces++;
    } else {
        particle->velocity = velocity;
        particle->position = position;
    }
}

int main(void) {
    Particle *particles = malloc(PARTICLES * sizeof *particles);
    for (int64_t i = 0; i < PARTICLES; i++) {
        Vec position = random_vec();
        particles[i] = (Particle){position, random_vec(), 0};
    }
    for (int64_t step = 0; step < STEPS; step++) {
        Vec centre = {(double)(step % 100) * 0.01, 1.0, 0.0};
        for (int64_t i = 0; i < PARTICLES; i++) advance(&particles[i], centre);
    }
    int64_t bounces = 0;
    double energy = 0.0;
    for (int64_t i = 0; i < PARTICLES; i++) {
        bounces += particles[i].bounces;
        energy += dot(particles[i].velocity, particles[i].velocity);
    }
    printf("%" PRId64 "\n%" PRId64 "\n", bounces, (int64_t)(energy * 1000000.0));
    free(particles);
    return 0;
}
