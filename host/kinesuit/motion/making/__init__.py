"""Making poses and motions: from angles, from other motions, and from what a source sends."""
